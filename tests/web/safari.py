from pathlib import Path


def as_safari(page, version=15.4):
    """From the page's next load on."""
    page.add_init_script(f"const safariVersion = {version};" + Path(__file__).with_name("fake_safari.js").read_text())
    return page
