"""Review as the inbox, by keyboard."""

import unittest

from generated_household import SAVINGS, GeneratedHousehold, write_statement
from household import WindowTest
from kassa_window import wait_until

LINE_COUNT, PAYEE_COUNT, NEW_PAYEE_COUNT, MAX_KEYSTROKES = 120, 30, 10, 150


class Inbox(WindowTest):
    keystroke_count = 0

    def press_keys(self, *keys):
        self.keystroke_count += len(keys)
        self.desktop.key(*keys)

    def type_text(self, text):
        self.keystroke_count += len(text)
        self.desktop.type(text)

    def generate_statement(self, household):
        """Returns its lines, and the category or account of each merchant."""
        lines = list(household.generate_contract_lines())
        truths = {line.merchant: line.truth for line in lines}
        used_names = {line.merchant for line in household.history}
        known = [shop for shops in household.merchants.values() for shop in shops if shop.name in used_names]
        merchants = household.random.sample(known, PAYEE_COUNT - NEW_PAYEE_COUNT - len(lines))
        merchants += [
            household.create_merchant(trade) for trade in list(household.merchants)[:NEW_PAYEE_COUNT]
        ]
        for index in range(LINE_COUNT - len(lines)):
            merchant = merchants[index % len(merchants)]
            truths[merchant.name] = household.categories[merchant.trade]
            lines.append(household.generate_purchase(merchant))
        return sorted(lines, key=lambda line: line.date), truths

    def list_bookings(self, lines):
        rows = {(row["date"], row["amount"]): row for row in self.cli("list", "--account=Giro")}
        return [rows[str(line.date), f"{line.cents / 100:.2f}"] for line in lines]

    def wait_for_focused_payee(self, payees):
        """Returns the focused row's payee, once it is one of `payees`, and its suggestion."""

        def find_payee():
            fields = [row.name.split(", ") for row in self.desktop.find_all("list item", state="focused")]
            return [(field[0], field[-1]) for field in fields if field[0] in payees]

        return wait_until(find_payee, lambda: f"the focus on one of {payees} in\n{self.desktop.dump()}")[0]

    def test_a_month_is_imported_and_cleared_in_under_150_keystrokes(self):
        desktop, household = self.desktop, GeneratedHousehold("window", "us")
        household.fill_book(self.cli, desktop.home)
        lines, truths = self.generate_statement(household)
        self.assertEqual((len(lines), len(truths), self.cli("review")), (LINE_COUNT, PAYEE_COUNT, []))
        desktop.start()
        desktop.click("list item", containing="Giro, ")
        desktop.find("button", "Edit Account")
        desktop.run("kassa", write_statement(desktop.home / "month.csv", lines))
        desktop.find("button", "Import", state="sensitive")
        self.press_keys("alt+i")
        desktop.find("label", containing=f"{LINE_COUNT} bookings to review")
        self.press_keys("alt+n")
        # A user reads the page before the first key, so wait until it is drawn.
        desktop.wait_gone("dialog")
        desktop.screenshot(desktop.home / "review.png")

        bookings = self.list_bookings(lines)
        remaining = {row["payee"]: truths[line.merchant] for row, line in zip(bookings, lines, strict=True)}
        self.assertEqual(len(remaining), PAYEE_COUNT)
        while remaining:
            payee, suggestion = self.wait_for_focused_payee(remaining)
            truth = remaining.pop(payee)
            is_right = suggestion == (f"Transfer to {SAVINGS}" if truth == SAVINGS else truth)
            self.assertTrue(is_right or truth != SAVINGS, suggestion)
            self.type_text("\n" if is_right else f"{truth[:4].lower()}\n")
        desktop.find("label", "Nothing to Review")

        print(f"{self.keystroke_count} keystrokes")
        self.assertLess(self.keystroke_count, MAX_KEYSTROKES)
        self.assertEqual(
            [row["category"] or SAVINGS for row in self.list_bookings(lines)],
            [truths[line.merchant] for line in lines],
        )
        self.assertEqual({row["account"]: row["balance"] for row in self.cli("balance")}[SAVINGS], "3250.00")

    def test_lines_transfers_new_categories_and_undo(self):
        desktop = self.desktop
        self.cli("init", "--currency", "EUR", "--name", "Home")
        for account in "Giro", "Stash", "Card":
            self.cli("account", "add", account)
        for payee, amount in ("A <b>", 1), ("A <b>", 2), ("A <b>", 3), ("B", 4), ("C", 5), ("D", 6):
            self.cli(
                "add", "--account=Giro", f"--amount=-{amount}", "--payee", payee, f"--date=2026-01-0{amount}"
            )
        self.cli(
            "add", "--account=Card", "--amount=-50", "--payee=Gym", "--category=Leisure", "--date=2026-01-01"
        )
        self.cli("rule", "add", "--if-account=Card", "--category=Leisure")
        (desktop.home / "card.csv").write_text("Date,Payee,Amount\n2026-01-02,FIT LTD,-50.00\n")
        self.cli("import", desktop.home / "card.csv", "--account=Card")
        desktop.start()
        desktop.find("label", "6 bookings need a category")
        desktop.click("list item", containing="1 question needs your answer")
        # After the last doubt, the focus is on the next row and not on Accept All.
        self.tab_to("button", "Merge")
        desktop.key("Return")
        desktop.find("list item", containing="A <b>, 3 bookings, −€6.00", state="focused")
        self.assert_controls_are_named()

        # Without pauses, so keys arrive while the answers are written.
        desktop.key("Right", "Down")
        desktop.type("gif\n")
        desktop.key("Up")
        desktop.type("Bikes & <Co>\nstash\n")
        desktop.type("xyz")
        desktop.key("Escape", "Delete")
        desktop.type("bik\n")
        desktop.find("label", "Nothing to Review")
        self.assertEqual(
            sorted((row["amount"], row["category"] or row["account"]) for row in self.cli("list")),
            [
                ("-1.00", "Bikes & <Co>"),
                ("-2.00", "Bikes & <Co>"),
                ("-3.00", "Gifts"),
                ("-4.00", "Giro"),
                ("-5.00", "Giro"),
                ("-50.00", "Leisure"),
                ("-6.00", "Bikes & <Co>"),
                ("4.00", "Stash"),
            ],
        )
        desktop.key("ctrl+z")
        desktop.find("list item", containing="D, ")

    def test_enter_chooses_the_first_match_of_a_searched_list(self):
        desktop = self.desktop
        desktop.start()
        desktop.click("combo box", "Currency")
        desktop.find("label", containing="AUD")
        desktop.type("USD\n")
        desktop.wait_gone("label", containing="AUD")
        desktop.click("button", containing="Create")
        desktop.focus_window("Household")
        self.cli("account", "add", "Giro")
        self.assertEqual(self.cli("balance")[0]["currency"], "USD")


if __name__ == "__main__":
    unittest.main()
