"""Old spelling to standard, as a text layer beside the faithful one."""
