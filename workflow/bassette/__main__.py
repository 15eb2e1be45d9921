"""Where the `bassette` command starts."""

from bassette.support.collector import collect_rarely


def main() -> None:
    collect_rarely()  # first, since imports make a great many objects and no garbage
    from bassette import cli

    cli.main()


if __name__ == "__main__":
    main()
