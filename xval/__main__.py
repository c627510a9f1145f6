from xval.cli.main import main

main(prog_name="xval")
