from gymgen.cli.printing import warn


def test_a_warning_loses_its_control_characters_and_keeps_its_indented_lines(capsys):
    warn(["a\x07\nb\n    c"])

    assert capsys.readouterr().err == "warning: a  b\n    c\n"
