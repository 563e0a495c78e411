def shipping(total):
    """In cents. An order of 5000 or more ships free."""
    return 0 if total >= 5000 else 499
