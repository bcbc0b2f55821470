from gymgen.cli.printing import warn


def test_a_warning_stays_on_its_line_whatever_it_holds(capsys):
    warn(["a\x07\nb"])

    assert capsys.readouterr().err == "warning: a  b\n"
