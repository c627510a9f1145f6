"""The state graph that CPython and the explorer build, and the analysis of it."""
