from xval.cli import main

main(prog_name="xval")
