"""The steps of sharing, as a person takes them in the window."""

import json

from kassa_cli import PASSWORD
from kassa_window import DesktopSession


class Member(DesktopSession):
    def __init__(self, email, **options):
        super().__init__(env={"KASSA_PASSWORD": PASSWORD}, **options)
        self.email = email

    def cli(self, *words):
        return json.loads(self.run("kassa-cli", "--json", *map(str, words)))

    def press(self, name):
        self.click("button", name, state="sensitive")

    def choose(self, name):
        self.click("list item", name)

    def fill(self, name, text):
        """Replaces a field's text. The focus has to get there by itself."""
        self.find(name=name, state="focused")
        self.key("ctrl+a")
        self.type(text)

    def wait_for_status(self, text):
        self.find("toggle button", text)

    def open_sync_problems(self):
        self.click("toggle button", containing="sync problem")
        self.find("button", "Review")
        self.key("Return")

    def start_sharing(self, *private_accounts):
        self.choose("Household")
        self.press("Share…")
        self.find("button", "Continue", state="focused")
        for name in private_accounts:
            self.click(name=name, state="checked")
            self.wait_gone(name=name, state="checked")
        self.press("Continue")

    def trust(self, server):
        self.find("label", containing=" ".join(server.fingerprint[i : i + 4] for i in range(0, 16, 4)))
        self.press("They Match")

    def create_account(self, setup_code=None):
        more = f"\t\t{setup_code}" if setup_code else ""
        self.fill("E-mail Address", f"{self.email}\t{PASSWORD}\t\t{PASSWORD}{more}\n")

    def create_invitation(self):
        self.press("Create Invitation")
        link = self.find("label", containing="kassa://join?").name
        self.find("label", containing="Expires: ")
        self.key("Escape")
        self.find("button", "Create Invitation")
        self.key("Escape")
        self.wait_gone("dialog")
        return link

    def pick(self, mnemonic):
        """From the menu that is opening."""
        self.find("menu")
        self.key(mnemonic)

    def join(self, link, book):
        self.press("Join a Book…")
        self.fill("Invitation Link", f"{link}\n")
        self.create_account()
        self.focus_window(book)
