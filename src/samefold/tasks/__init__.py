"""One module per workflow rule: it reads the rule's inputs, calls the library, and writes.

Modules are apart because each is the starting point of its rule's code fingerprint.
"""
