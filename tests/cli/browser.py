"""What the tests ask of a headless browser. chromium_tab.py and firefox_tab.py give it."""

import json

PHONE = 390
DESKTOP = 1280
HEIGHT = 844


class Tab:
    """A subclass has `view(width, scheme, media)`, `open(path, **view)` and `evaluate(script)`."""

    def run(self, body, **values):
        """What the body of an asynchronous JavaScript function returns. It can use the values, and
        `all(selector)` for an array of elements."""
        return self.evaluate(f"""(async ({{{", ".join(values)}}}) => {{
            const all = (selector, root = document) => [...root.querySelectorAll(selector)];
            {body}
        }})({json.dumps(values)})""")
