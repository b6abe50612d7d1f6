"""Runs a program as a machine with little memory would."""

import resource


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


# A sanitizer reserves terabytes of address space, so its builds run without the cap.
def capped(binaries):
    sanitized = "sanitize" in str(binaries)
    return {"timeout": 60} | ({} if sanitized else {"preexec_fn": cap_memory})
