"""Members who work offline end at the totals of one careful person, or Review names the doubt.

Each test runs twice, with either member syncing first.
"""

import unittest

from ledger_case import (
    LedgerTest,
    add_schedule,
    answer_only_item,
    day,
    import_csv,
    import_ofx,
    import_with_balances,
    list_bookings,
    list_debts,
    list_review_kinds,
)


def get_left(device):
    return {row["category"]: row["left"] for row in device("budget") if row["left"] != "0.00"}


class FirstMemberSyncsFirst(LedgerTest):
    is_reversed = False

    def setUp(self):
        self.a = self.owner()
        self.a("account", "edit", "Giro", "--balance=1000")

    def share(self, member_count=2):
        """Returns the members, who are all up to date."""
        self.a("sync")
        members = [self.a] + [self.member(self.a) for _ in range(member_count - 1)]
        self.devices = members[::-1] if self.is_reversed else members
        return members

    def add_account(self, name, balance=None, *words):
        self.a("account", "add", name, *([f"--balance={balance}"] if balance else []), *words)

    def add_people(self, *names):
        for name in names:
            self.a("person", "add", name)
        self.a("account", "edit", "Giro", "--owner", names[0])

    def expect(self, review=(), **balances):
        self.assert_state(self.devices, balances, review)

    def test_a_booking_follows_a_merge_of_its_account(self):
        self.add_account("Old", 200)
        a, b = self.share()
        a("merge", "account", "Old", "Giro")
        late = b.add("-40", account="Old")
        self.expect(Giro="1160.00")
        a("edit", late, "--amount=-45")
        self.expect(Giro="1155.00")

    def test_accounts_merged_in_opposite_directions(self):
        self.add_account("Old", 200)
        self.a.add("-10")
        self.a.add("-5", account="Old")
        a, b = self.share()
        a("merge", "account", "Old", "Giro")
        b("merge", "account", "Giro", "Old")
        self.assert_converge(*self.devices)
        self.assertEqual((list(a.balances().values()), a("review", "--doubts")), (["1185.00"], []))

    def test_three_accounts_merged_in_a_circle(self):
        self.add_account("Old", 200)
        self.add_account("Cash", 30)
        a, b, c = self.share(3)
        a("merge", "account", "Old", "Giro")
        b("merge", "account", "Giro", "Cash")
        c("merge", "account", "Cash", "Old")
        self.assert_converge(*self.devices)
        self.assertEqual(list(a.balances().values()), ["1230.00"])

    def test_two_accounts_merged_into_one(self):
        self.add_account("Old", 200)
        self.add_account("Cash", 30)
        a, b = self.share()
        a("merge", "account", "Old", "Giro")
        b("merge", "account", "Cash", "Giro")
        self.expect(Giro="1230.00")

    def test_a_transfer_between_accounts_that_are_merged(self):
        self.add_account("Old", 200)
        a, b = self.share()
        a("merge", "account", "Old", "Giro")
        b.add("-50", "--to-account=Old")
        self.expect(Giro="1200.00")

    def test_a_balance_typed_for_an_account_that_is_merged(self):
        self.add_account("Old", 200)
        a, b = self.share()
        a("merge", "account", "Old", "Giro")
        b("account", "edit", "Old", "--balance=150")
        self.expect(Giro="1150.00")

    def test_one_bank_account_imported_under_two_names_and_merged(self):
        lines = (-9, "Baker", "-10.00", "490.00"), (-5, "Garage", "-40.00", "450.00")
        a, b = self.share()
        import_with_balances(a, "Checking", *lines)
        import_with_balances(b, "Current", *lines)
        self.assert_converge(*self.devices)
        a("merge", "account", "Current", "Checking")
        self.expect(Giro="1000.00", Checking="450.00")
        self.assertEqual(len(a("list")), 2)

    def test_both_add_one_account(self):
        a, b = self.share()
        for device in a, b:
            device("account", "add", "Cash", "--balance=50")
        self.assert_converge(*self.devices)
        answer_only_item(b, "merge")
        self.expect(Giro="1000.00", Cash="50.00")

    def test_a_booking_follows_a_merge_of_its_category(self):
        self.a("category", "Food")
        self.a("budget", "set", "Food", "100")
        self.a("budget", "set", "Groceries", "300")
        a, b = self.share()
        a("merge", "category", "Food", "Groceries")
        b.add("-40", "--category=Food")
        self.expect(Giro="960.00")
        self.assertEqual(get_left(b), {"Groceries": "360.00"})
        b("budget", "set", "Groceries", "250")
        self.assertEqual(get_left(b), {"Groceries": "210.00"})

    def test_categories_merged_in_opposite_directions(self):
        self.a("category", "Food")
        self.a("budget", "set", "Food", "100")
        self.a("budget", "set", "Groceries", "300")
        a, b = self.share()
        a("merge", "category", "Food", "Groceries")
        b("merge", "category", "Groceries", "Food")
        self.expect(Giro="1000.00")
        self.assertEqual((list(get_left(a).values()), get_left(a)), (["400.00"], get_left(b)))

    def test_a_debt_follows_a_merge_of_its_person(self):
        self.add_people("Ana", "Ben", "Benjamin")
        a, b = self.share()
        a("merge", "person", "Benjamin", "Ben")
        b.add("-60", "--for=Ana;Benjamin")
        b("debts", "settle", "Benjamin", "Ana", "10")
        self.expect(Giro="940.00")
        self.assertEqual(list_debts(a), [("Ben", "Ana", "20.00")])
        a("debts", "settle", "Ben", "Ana", "20")
        self.assertEqual(list_debts(a), [])

    def test_each_imports_one_side_of_a_transfer(self):
        self.add_account("Savings")
        a, b = self.share()
        import_csv(a, "Giro", (1, "Transfer to savings", "-500.00"))
        import_csv(b, "Savings", (2, "Transfer from Giro", "500.00"), (2, "Fee", "-1.00"))
        self.expect(Giro="500.00", Savings="499.00")
        self.assertEqual([row["amount"] for row in a("report", "categories")], ["-1.00"])

    def test_each_import_makes_the_same_transfer(self):
        giro, savings = "DE00111122220033334444", "DE00111122220055556666"
        self.a("account", "edit", "Giro", "--number", giro)
        self.add_account("Savings", None, "--number", savings)
        a, b, c = self.share(3)
        import_csv(a, "Giro", (1, f"Me {savings}", "-500.00"))
        import_csv(b, "Savings", (2, f"Me {giro}", "500.00"), (2, "Fee", "-1.00"))
        c.add("-500", "--to-account=Savings", "--note=Holiday")
        self.expect(Giro="500.00", Savings="499.00")
        self.assertEqual(len(a("list", "--search=Holiday")), 2)

    def test_a_join_keeps_a_split_and_its_debt(self):
        self.add_people("Ana", "Ben")
        a, b = self.share()
        a.add("-50", "--payee=Market", "--note=Weekend")
        for device in a, b:
            import_csv(device, "Giro", (0, "Market", "-50.00"))
        b("edit", b("list")[0]["id"], "--split=Groceries=-40", "--split=Health=-10", "--for=Ana;Ben")
        self.expect(Giro="950.00")
        self.assertEqual(list_bookings(a, "category", "note"), [("Groceries, Health", "Weekend")])
        self.assertEqual(list_debts(a), [("Ben", "Ana", "25.00")])

    def test_what_a_join_cannot_combine_is_a_conflict(self):
        a, b = self.share()
        a.add("-50", "--payee=Market", "--category=Groceries")
        import_csv(b, "Giro", (0, "Market", "-50.00"))
        b("edit", b("list")[0]["id"], "--category=Gifts")
        self.expect(Giro="950.00", review=["conflict"])
        answer_only_item(a, "take")
        self.expect(Giro="950.00")
        self.assertEqual(list_bookings(b, "category"), [("Gifts",)])

    def test_an_edit_reaches_a_booking_that_was_joined_meanwhile(self):
        a, b, c = self.share(3)
        import_csv(b, "Giro", (1, "Market", "-50.00"))
        b("sync")
        c("sync")
        a.add("-50", "--payee=Market")
        a("sync")
        c("edit", c("list")[0]["id"], "--category=Gifts", "--tags=birthday")
        self.expect(Giro="950.00")
        self.assertEqual(list_bookings(a, "category", "tags"), [("Gifts", "birthday")])

    def test_a_line_outlives_the_typed_booking_that_is_deleted_meanwhile(self):
        typed = self.a.add("-50", "--payee=Market")
        a, b = self.share()
        a("delete", typed)
        import_csv(b, "Giro", (1, "Market", "-50.00"))
        self.assert_converge(*self.devices)
        self.assertEqual(a.balances(), {"Giro": "950.00"})

    def test_two_lines_that_each_took_one_typed_booking(self):
        self.a.add("-4", "--payee=Cafe")
        a, b = self.share()
        import_csv(a, "Giro", (1, "Cafe", "-4.00"))
        import_csv(b, "Giro", (3, "Cafe", "-4.00"))
        self.expect(Giro="992.00")

    def test_overlapping_first_statements(self):
        self.add_account("Card")
        a, b = self.share()
        lines = (-9, "A", "-20.00", "980.00"), (-7, "B", "-30.00", "950.00"), (-5, "C", "-50.00", "900.00")
        import_with_balances(a, "Card", *lines[:2])
        import_with_balances(b, "Card", *lines[1:])
        self.expect(Giro="1000.00", Card="900.00")

    def test_one_statement_in_two_formats(self):
        a, b = self.share()
        import_csv(a, "Giro", (1, "Baker", "-3.00"), (2, "Garage", "-40.00"))
        import_ofx(b, "Giro", (1, "BAKER 0042", "-3.00", "id-0001"), (2, "GARAGE", "-40.00", "id-0002"))
        self.expect(Giro="957.00")

    def test_a_balance_includes_the_booking_that_it_was_missing(self):
        for offset in -7, 0:
            with self.subTest(offset=offset):
                self.setUp()
                a, b = self.share()
                a("account", "edit", "Giro", "--balance=950")
                b.add("-50", "--date", day(offset))
                self.expect(Giro="950.00")
                b.add("-5", "--date", day(offset))
                self.expect(Giro="945.00")

    def test_a_booking_of_the_day_of_a_balance_that_it_does_not_explain(self):
        a, b = self.share()
        a("account", "edit", "Giro", "--balance=950")
        b.add("-20")
        self.expect(Giro="930.00", review=["balance"])
        answer_only_item(a, "include")
        self.expect(Giro="950.00")

    def test_two_different_balances_on_one_day(self):
        a, b = self.share()
        a("account", "edit", "Giro", "--balance=950")
        b("account", "edit", "Giro", "--balance=940")
        self.assert_converge(*self.devices)
        self.assertEqual(list_review_kinds(a), ["balance"])

    def test_a_change_to_a_booking_that_was_reconciled_meanwhile(self):
        booking = self.a.add("-30")
        a, b = self.share()
        a("mark", "cleared", booking)
        a("reconcile", "Giro", "--balance=970")
        b("edit", booking, "--amount=-300")
        self.expect(Giro="970.00", review=["balance"])
        self.assertIn("270", a("review", "--doubts")[0]["text"])

    def test_an_adjustment_and_the_booking_that_it_stood_for(self):
        a, b = self.share()
        a("reconcile", "Giro", "--balance=950", "--book-difference")
        b.add("-50", "--date", day(-3), "--payee=Garage")
        self.assert_converge(*self.devices)
        answer_only_item(a, "merge")
        self.expect(Giro="950.00")
        self.assertEqual(list_bookings(b, "payee", "amount"), [("Garage", "-50.00")])

    def type_twice(self):
        """Returns the members and their bookings, which Review asks about."""
        members = self.share()
        bookings = [member.add("-12", "--payee=Baker") for member in members]
        self.expect(Giro="976.00", review=["duplicate"])
        return members, bookings

    def test_three_members_type_one_purchase(self):
        for member in self.share(3):
            member.add("-12", "--payee=Baker")
        self.expect(Giro="964.00", review=["duplicate", "duplicate"])
        self.a("review", "answer", self.a("review", "--doubts")[0]["id"], "merge")
        answer_only_item(self.a, "merge")
        self.expect(Giro="988.00")

    def test_each_deletes_one_of_two_duplicates(self):
        members, bookings = self.type_twice()
        for member, booking in zip(members, bookings, strict=True):
            member("delete", booking)
        self.expect(Giro="1000.00", review=["duplicate"])
        answer_only_item(self.a, "keep")
        self.expect(Giro="988.00")

    def test_one_merges_and_one_keeps_both(self):
        (a, b), _ = self.type_twice()
        answer_only_item(a, "merge")
        answer_only_item(b, "keep")
        self.expect(Giro="988.00", review=["duplicate"])
        answer_only_item(b, "keep")
        self.expect(Giro="976.00")

    def test_an_amount_is_changed_while_its_line_is_imported(self):
        booking = self.a.add("-50", "--payee=Market")
        a, b = self.share()
        a("edit", booking, "--amount=-55")
        import_csv(b, "Giro", (1, "Market", "-50.00"))
        self.expect(Giro="945.00", review=["conflict"])
        answer_only_item(a, "take")
        self.expect(Giro="950.00")

    def test_only_one_member_has_a_rule_for_a_line(self):
        a, b = self.share()
        a("rule", "add", "--if-payee=amzn", "--payee=Amazon", "--category=Gifts")
        for member in a, b:
            import_csv(member, "Giro", (1, "AMZN MKTP", "-9.00"))
        self.expect(Giro="991.00")
        self.assertEqual(list_bookings(b, "payee", "category"), [("Amazon", "Gifts")])

    def test_the_rent_is_posted_with_two_amounts(self):
        rent = add_schedule(self.a, "-800", 0, "--payee=Landlord")
        a, b = self.share()
        a("schedules", "post", rent)
        b("schedules", "edit", rent, "--amount=-850")
        b("schedules", "post", rent)
        self.assert_converge(*self.devices)
        (conflict,) = a("conflicts")
        self.assertEqual({conflict[name]["amount"] for name in ("kept", "displaced")}, {"-800.00", "-850.00"})
        answer_only_item(a, "keep" if conflict["kept"]["amount"] == "-850.00" else "take")
        self.expect(Giro="150.00")

    def test_one_posts_a_bill_and_another_imports_or_types_it(self):
        power = add_schedule(self.a, "-153.27", 0, "--payee=Power", "--category=Utilities")
        rent = add_schedule(self.a, "-500", 0, "--payee=Landlord")
        a, b, c = self.share(3)
        a("schedules", "post", power)
        a("schedules", "post", rent)
        import_csv(b, "Giro", (1, "POWER COMPANY", "-161.39"))
        c.add("-500", "--payee=Landlord")
        self.expect(Giro="338.61")
        self.assertEqual(list_bookings(a, "amount", "category"), [("-161.39", "Utilities"), ("-500.00", "")])

    def test_both_schedule_one_bill(self):
        a, b = self.share()
        for device in a, b:
            add_schedule(device, "-800", 9, "--payee=Landlord")
        self.expect(Giro="1000.00", review=["duplicate"])
        answer_only_item(a, "merge")
        self.assertEqual(len(a("schedules")), 1)

    def test_usual_shares_reach_an_expense_booked_meanwhile(self):
        self.add_people("Ana", "Ben")
        a, b = self.share()
        a("debts", "usual", "Ana;Ben", "--from", day(-5))
        a.add("-7", "--for=")
        b.add("-60")
        self.expect(Giro="933.00")
        self.assertEqual(list_debts(a), [("Ben", "Ana", "30.00")])

    def test_both_record_one_repayment(self):
        self.add_people("Ana", "Ben")
        self.a.add("-60", "--for=Ana;Ben")
        a, b = self.share()
        a("debts", "settle", "Ben", "Ana", "30", "--date", day(-1))
        b("debts", "settle", "Ben", "Ana", "30")
        self.expect(Giro="940.00", review=["duplicate"])
        answer_only_item(b, "merge")
        self.expect(Giro="940.00")
        self.assertEqual(list_debts(a), [])

    def test_both_cover_one_overspending(self):
        self.a("budget", "set", "Leisure", "100")
        self.a.add("-20", "--category=Gifts")
        a, b = self.share()
        for device in a, b:
            device("budget", "move", "Leisure", "Gifts", "20")
        self.expect(Giro="980.00", review=["duplicate"])
        answer_only_item(a, "merge")
        self.assertEqual(get_left(a), {"Leisure": "80.00"})

    def test_both_type_one_purchase(self):
        a, b = self.share()
        a.add("-12.30", "--payee=Baker", "--note=Rolls")
        b.add("-12.30", "--payee=Baker", "--note=Cake")
        self.expect(Giro="975.40", review=["duplicate"])
        answer_only_item(a, "merge")
        self.expect(Giro="987.70")
        self.assertEqual(sorted(b("list")[0]["note"].split()), ["Cake", "Rolls"])

    def test_one_types_and_another_imports(self):
        self.add_account("Card")
        a, b = self.share()
        for offset, amount in (-10, "-20.00"), (-200, "-30.00"):
            a.add(amount, "--date", day(offset), "--payee=Garage", account="Card")
        import_csv(b, "Card", (-199, "GARAGE 17", "-30.00"), (-5, "GARAGE 17", "-20.00"))
        self.expect(Giro="1000.00", Card="-50.00")

    def test_sharing_again_keeps_the_corrections_made_meanwhile(self):
        bookings = [self.a.add("-10") for _ in range(4)]
        a, b = self.share()
        a("unshare")
        a("edit", bookings[0], "--note=Private")
        a("delete", bookings[3])
        self.assertEqual(a("status")["pending"], 0)
        for booking in bookings[:3]:
            b("edit", booking, "--amount=-20")
        b("sync")
        a("share")
        self.expect(Giro="940.00")
        self.assertEqual((b.booking(bookings[0])["note"], len(a("members"))), ("Private", 2))

    def test_a_rule_keeps_its_unused_names_when_the_book_is_shared(self):
        a = self.device_with_book()
        a("rule", "add", "--if-payee=amzn", "--payee=Amazon", "--tags=online")
        a("signup", "--server", self.server.url, "--email", f"rule-{self.is_reversed}@example.org")
        a("share")
        for device in a, self.member(a):
            import_csv(device, "Giro", (0, "AMZN MKTP", "-9.00"))
            self.assertEqual(list_bookings(device, "payee", "tags"), [("Amazon", "online")])


class LastMemberSyncsFirst(FirstMemberSyncsFirst):
    is_reversed = True


if __name__ == "__main__":
    unittest.main()
