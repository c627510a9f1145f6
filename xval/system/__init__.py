"""The machine that xval runs on: processes, files, limits and toolchains."""
