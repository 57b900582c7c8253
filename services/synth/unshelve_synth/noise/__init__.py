"""Noisy/clean text pairs: `sentences` makes clean lines, `confusions` misreads them, `foreign` adds what must stay."""
