from gymgen.cli import program

if __name__ == "__main__":  # A process that audits one of several levels imports this again.
    program()
