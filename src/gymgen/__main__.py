from gymgen.cli import program

program()
