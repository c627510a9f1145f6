def fits(level: int) -> bool:
    return level <= 2
