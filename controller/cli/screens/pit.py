"""`shoectl pit`"""

from controller.cli.shared.options import ConfigOption, config_from


def command(config: ConfigOption = None) -> None:
    """Keep every table's records, and serve one live page of the floor."""
    from controller.floor.app import pit_app  # needs the `floor` extra, which --help must not
    from controller.floor.store import Store
    from controller.web.exposure import refuse_plain_pit
    from controller.web.server import serve

    settings = config_from(config)
    refuse_plain_pit(settings.pit)
    with Store(settings.pit.store) as store:
        serve(pit_app(settings.pit, settings.floor, store), {"The pit view": settings.pit})
