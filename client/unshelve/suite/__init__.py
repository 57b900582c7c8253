"""The suite as five processes on this machine: one launcher for each home, for as long as some command uses it.

A command holds a shared lock on `users.lock`. The first one binds five sockets on loopback and hands them to the
launcher, which starts a program when its socket is first called, and again after it has died. When no command holds
the lock any more, however the last one ended, the launcher stops the programs and exits.
"""
