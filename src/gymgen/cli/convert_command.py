import click

from gymgen.cli import options
from gymgen.cli.printing import warn
from gymgen.core.errors import BadValue, quoted, refusal


@click.command("convert", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="VALUE UNIT")
@options.profile_option(required=False, help="Take uu, frame and bare numbers from this profile.")
@options.settings
@options.without
def command(words: tuple[str, ...], profile: str | None, settings: tuple[str, ...], without: tuple[str, ...]) -> None:
    """Convert a length, speed, acceleration, time or angle.

    \b
    gymgen convert 256ut m
    gymgen convert "2.2 smash/frame" m/s
    """
    from gymgen.core.units import Units, split

    if len(words) < 2:
        raise refusal("convert", "it needs a value and a unit", "write it like: gymgen convert 256ut m")
    if not profile and (settings or without):
        warn(["With no --profile, --set and --without do nothing."])
    value = " ".join(word for word in words[:-1] if word.lower() != "to")
    target = words[-1]
    units = options.typed_cast(profile, settings, without).lead().profile.notation if profile else Units()
    try:
        kind, size = units.measure(target)
        if not (profile or split(value)[1]):
            raise BadValue(f"{quoted(value)} has no unit", f"write it like {value}{units.bare(kind)}")
        result = units.parse(value, kind) / size
    except BadValue as error:
        raise error.at("convert") from None
    text = f"{value} {target}".lower()
    assumed = [f"1 uu = {float(units.lengths['uu'] * 100):g} cm"] if "uu" in text else []
    assumed += [f"{float(units.tick_rate):g} frames a second"] if "frame" in text else []
    click.echo(f"{float(result):.10g} {target}" + (f"  ({', '.join(assumed)})" if assumed else ""))
