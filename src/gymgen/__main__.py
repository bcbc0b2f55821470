from gymgen.cli import main

main(prog_name="gymgen")
