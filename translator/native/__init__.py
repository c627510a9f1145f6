"""The back end that compiles a spec, and the code that explores it, to LLVM."""
