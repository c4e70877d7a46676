"""On one computer, typing, importing and scheduling give the same totals in any order."""

import unittest

from kassa_cli import DeviceTest
from ledger_case import (
    add_schedule,
    answer_only_item,
    day,
    import_csv,
    import_ofx,
    import_with_balances,
    list_bookings,
    list_review_kinds,
)

JANUARY = (-70, "A", "-10.00", "990.00"), (-61, "B", "-20.00", "970.00")
FEBRUARY = (-50, "C", "-30.00", "940.00"), (-41, "D", "-40.00", "900.00")
MARCH = (-30, "E", "-50.00", "850.00"), (-21, "F", "-60.00", "790.00")


class LocalTotalsTest(DeviceTest):
    def setUp(self):
        self.kassa = self.device_with_book()

    def expect(self, review=(), **balances):
        self.assertEqual(self.kassa.balances(), balances)
        self.assertEqual(list_review_kinds(self.kassa), list(review), self.kassa("review", "--doubts"))

    def test_a_typed_booking_finds_the_line_of_its_payee(self):
        petrol, gym = (-5, "Petrol", "-50.00"), (-3, "Gym", "-50.00")
        for files in [[petrol, gym]], [[petrol], [gym]], [[gym], [petrol]]:
            with self.subTest(files=files):
                self.setUp()
                self.kassa.add("-50", "--payee=Gym", "--date", day(-5))
                for lines in files:
                    import_csv(self.kassa, "Giro", *lines)
                self.expect(Giro="-100.00")
                self.assertEqual(list_bookings(self.kassa, "payee"), [("Gym",), ("Petrol",)])

    def test_a_line_taken_by_its_amount_gives_way_to_the_right_one(self):
        self.kassa.add("-37.43", "--payee=Gym", "--date", day(-5))
        self.assertEqual(import_csv(self.kassa, "Giro", (-5, "Petrol", "-37.43"))["added"], 0)
        import_csv(self.kassa, "Giro", (-3, "Gym", "-37.43"))
        self.expect(Giro="-74.86")
        self.assertEqual(list_bookings(self.kassa, "payee"), [("Gym",), ("Petrol",)])

    def test_the_assignment_leaves_no_booking_without_its_line(self):
        for offset in -20, -15:
            self.kassa.add("-4", "--payee=Cafe", "--date", day(offset))
        import_csv(self.kassa, "Giro", (-15, "Cafe", "-4.00"), (-10, "Cafe", "-4.00"))
        self.expect(Giro="-8.00")

    def test_an_answer_teaches_the_matcher(self):
        for offset, review in (-70, ["duplicate"]), (-10, []):
            self.kassa.add("-30", "--payee=Gym", "--date", day(offset))
            import_csv(self.kassa, "Giro", (offset + 1, "FITWELL LTD", "-30.00"))
            self.assertEqual(list_review_kinds(self.kassa), review)
            if review:
                answer_only_item(self.kassa, "merge")
        self.expect(Giro="-60.00")

    def test_typing_what_is_imported_already_is_a_question(self):
        import_csv(self.kassa, "Giro", (-3, "Baker", "-4.20"))
        self.kassa.add("-4.20", "--payee=Baker", "--date", day(-4))
        self.expect(Giro="-8.40", review=["duplicate"])
        answer_only_item(self.kassa, "keep")
        self.expect(Giro="-8.40")

    def test_a_mistyped_amount_is_a_question(self):
        self.kassa.add(
            "-45", "--payee=Trattoria", "--date", day(-4), "--split=Eating Out=-40", "--split=Gifts=-5"
        )
        import_csv(self.kassa, "Giro", (-3, "TRATTORIA ROMA", "-49.50"))
        answer_only_item(self.kassa, "merge")
        self.expect(Giro="-49.50")
        self.assertEqual(
            sorted(row["amount"] for row in self.kassa("report", "categories")), ["-44.50", "-5.00"]
        )

    def test_a_deleted_booking_takes_its_line_along_and_brings_it_back(self):
        typed = self.kassa.add("-5", "--payee=Baker", "--date", day(-4))
        line = (-3, "Baker", "-5.00")
        import_csv(self.kassa, "Giro", line)
        self.kassa("delete", typed)
        self.assertEqual((import_csv(self.kassa, "Giro", line)["added"], len(self.kassa("trash"))), (0, 1))
        self.expect(Giro="0.00")
        self.kassa("restore", typed)
        self.assertEqual(import_csv(self.kassa, "Giro", line)["added"], 0)
        self.expect(Giro="-5.00")

    def test_a_booking_that_moves_to_another_account_leaves_its_line(self):
        self.kassa("account", "add", "Cash")
        typed = self.kassa.add("-5", "--payee=Baker", "--date", day(-4))
        import_csv(self.kassa, "Giro", (-3, "Baker", "-5.00"))
        self.kassa("edit", typed, "--account=Cash")
        self.expect(Giro="-5.00", Cash="-5.00")

    def test_a_schedule_does_not_take_the_line_of_another_payee(self):
        import_csv(self.kassa, "Giro", (-5, "Petrol", "-50.00"))
        add_schedule(self.kassa, "-50", -2, "--payee=Gym", "--automatic=yes")
        self.assertEqual(self.kassa("schedules", "run")["posted"], 1)
        self.assertEqual(self.kassa.balances(), {"Giro": "-100.00"})

    def test_a_statement_pays_scheduled_bills(self):
        for is_posted_first in False, True:
            with self.subTest(is_posted_first=is_posted_first):
                self.setUp()
                self.kassa("account", "add", "Savings")
                add_schedule(self.kassa, "-800", -6, "--payee=Landlord", "--category=Housing")
                add_schedule(self.kassa, "-153.27", -5, "--payee=Power", "--category=Utilities")
                add_schedule(self.kassa, "-200", -4, "--to-account=Savings")
                for due in self.kassa("schedules", "due") if is_posted_first else []:
                    self.kassa("schedules", "post", due["id"])
                lines = (
                    (-5, "LANDLORD", "-800.00"),
                    (-3, "POWER AG", "-161.39"),
                    (-3, "Standing order", "-200.00"),
                )
                import_csv(self.kassa, "Giro", *lines)
                self.assertEqual(self.kassa("schedules", "due"), [])
                self.expect(Giro="-1161.39", Savings="200.00")
                self.assertEqual(
                    sorted((row["category"], row["amount"]) for row in self.kassa("report", "categories")),
                    [("Housing", "-800.00"), ("Utilities", "-161.39")],
                )

    def test_equal_payments_with_different_bank_ids(self):
        for bank_id, added in ("id-0001", 1), ("id-0002", 1), ("id-0001", 0):
            self.assertEqual(import_ofx(self.kassa, "Giro", (-3, "Cafe", "-3.00", bank_id))["added"], added)
        for bank_id in "id-0003", "id-0004":
            import_csv(
                self.kassa, "Giro", (-2, "Bus", "-2.00", bank_id), header="Date,Payee,Amount,Transaction ID"
            )
        self.expect(Giro="-10.00")

    def test_a_line_that_comes_again_with_a_new_date_and_text(self):
        import_ofx(self.kassa, "Giro", (-6, "PENDING CARD", "-19.00", "id-0001"))
        import_ofx(self.kassa, "Giro", (-3, "Bookshop", "-19.00", "id-0001"))
        self.expect(Giro="-19.00")

    def test_a_bank_that_reuses_or_changes_its_ids(self):
        import_ofx(self.kassa, "Giro", (-40, "Rent", "-800.00", "1"), (-39, "Cafe", "-3.00", "2"))
        import_ofx(self.kassa, "Giro", (-10, "Rent", "-800.00", "1"), (-9, "Bus", "-2.00", "2"))
        import_ofx(self.kassa, "Giro", (-10, "Rent", "-800.00", "7"), (-9, "Bus", "-2.00", "8"))
        self.expect(Giro="-1605.00")

    def test_older_payments_that_become_transfers_leave_a_balance(self):
        import_csv(self.kassa, "Giro", *((offset, "Lender", "-900.00") for offset in (-70, -40, -10)))
        self.kassa("account", "add", "Mortgage", "--kind=loan", "--balance=310000")
        self.kassa("edit", *(row["id"] for row in self.kassa("list")), "--to-account=Mortgage")
        self.expect(Giro="-2700.00", Mortgage="-310000.00")

    def test_what_is_owed_needs_no_sign(self):
        for name, balance in ("A", "120"), ("B", "-120"), ("C", "+120"):
            self.kassa("account", "add", name, "--kind=card", f"--balance={balance}")
        self.expect(Giro="0.00", A="-120.00", B="-120.00", C="120.00")

    def test_todays_balance_is_that_of_net_worth(self):
        self.kassa.add("100")
        self.kassa.add("-30", "--date", day(40))
        net_worth = self.kassa("report", "net-worth", "--to", day(0))[-1]["amount"]
        self.assertEqual(
            [(row["today"], row["balance"]) for row in self.kassa("balance")], [(net_worth, "70.00")]
        )

    def test_changes_after_a_typed_balance_move_it(self):
        older = self.kassa.add("-10", "--date", day(-9))
        today = self.kassa.add("-1")
        self.kassa("account", "edit", "Giro", "--balance=500")
        self.kassa.add("-20", "--date", day(-5))
        self.expect(Giro="480.00")
        for booking in older, today:
            self.kassa("edit", booking, "--amount=-15")
            self.kassa("delete", booking)
        self.expect(Giro="491.00")
        self.kassa("restore", older)
        import_csv(self.kassa, "Giro", (-30, "History", "-7.00"))
        self.expect(Giro="476.00")

    def test_a_missing_statement_is_named_until_it_arrives(self):
        for order in (JANUARY, MARCH), (MARCH, JANUARY):
            with self.subTest(first=order[0][0]):
                self.setUp()
                for lines in order:
                    import_with_balances(self.kassa, "Giro", *lines)
                self.expect(Giro="790.00", review=["balance"])
                self.assertIn("70.00", self.kassa("review", "--doubts")[0]["text"])
                import_with_balances(self.kassa, "Giro", *FEBRUARY)
                self.expect(Giro="790.00")

    def test_each_way_to_end_a_difference(self):
        for answer, balance, count in (
            ("adjust", "790.00", 5),
            ("accept", "790.00", 4),
            ("discard", "860.00", 4),
        ):
            with self.subTest(answer):
                self.setUp()
                import_with_balances(self.kassa, "Giro", *JANUARY)
                import_with_balances(self.kassa, "Giro", *MARCH)
                answer_only_item(self.kassa, answer)
                self.expect(Giro=balance)
                self.assertEqual(len(self.kassa("list")), count)

    def test_typing_the_missing_booking_ends_a_difference(self):
        import_with_balances(self.kassa, "Giro", *JANUARY)
        import_with_balances(self.kassa, "Giro", *MARCH)
        for amount in "-30", "-40":
            self.kassa.add(amount, "--date", day(-45))
        self.expect(Giro="790.00")

    def test_a_deleted_line_disagrees_with_the_bank(self):
        import_with_balances(self.kassa, "Giro", *MARCH)
        self.kassa("delete", self.kassa("list")[0]["id"])
        self.expect(Giro="850.00", review=["balance"])
        answer_only_item(self.kassa, "adjust")
        self.expect(Giro="790.00")

    def test_a_typed_booking_that_the_bank_does_not_have(self):
        self.kassa.add("-7", "--payee=Kiosk", "--date", day(-29))
        self.kassa.add("-8", "--payee=Kiosk", "--date", day(-22))
        import_with_balances(self.kassa, "Giro", *MARCH)
        self.expect(Giro="775.00", review=["balance"])
        answer_only_item(self.kassa, "delete")
        self.expect(Giro="782.00")

    def test_a_typed_booking_that_statements_without_a_balance_do_not_have(self):
        self.kassa.add("-7", "--payee=Kiosk", "--date", day(-29))
        import_csv(self.kassa, "Giro", (-30, "A", "-1.00"), (-26, "B", "-2.00"))
        self.expect(Giro="-10.00")
        import_csv(self.kassa, "Giro", (-20, "C", "-3.00"))
        self.expect(Giro="-13.00", review=["balance"])
        answer_only_item(self.kassa, "accept")
        self.expect(Giro="-13.00")

    def test_keep_both_does_not_make_one_payee_two(self):
        import_csv(self.kassa, "Giro", (-40, "REWE MARKT 12", "-20.00"))
        self.kassa.add("-20", "--payee=Rewe", "--date", day(-39))
        answer_only_item(self.kassa, "keep")
        self.kassa.add("-37.43", "--payee=Rewe", "--date", day(-9))
        import_csv(self.kassa, "Giro", (-8, "REWE MARKT 12", "-37.43"))
        self.assertEqual(self.kassa.balances(), {"Giro": "-77.43"})

    def test_a_line_that_is_made_a_transfer_finds_its_other_side(self):
        import_csv(self.kassa, "Giro", (-3, "Out", "-500.00"))
        import_csv(self.kassa, "Savings", (-2, "In", "500.00"))
        self.kassa("edit", self.kassa("list", "--account=Giro")[0]["id"], "--to-account=Savings")
        self.expect(Giro="-500.00", Savings="500.00")

    def test_a_transfer_takes_the_amount_of_the_bank(self):
        self.kassa("account", "add", "US", "--currency=USD")
        self.kassa.add("-100", "--to-account=US", "--to-amount=110", "--date", day(-6))
        import_csv(self.kassa, "US", (-4, "Wise", "108.73"))
        answer_only_item(self.kassa, "merge")
        self.expect(Giro="-100.00", US="108.73")

    def test_a_slow_transfer_is_a_doubt(self):
        self.kassa("account", "add", "Savings")
        self.kassa.add("-500", "--to-account=Savings", "--date", day(-12))
        import_csv(self.kassa, "Savings", (-5, "In", "500.00"))
        answer_only_item(self.kassa, "merge")
        self.expect(Giro="-500.00", Savings="500.00")

    def test_a_payment_that_is_typed_long_after_its_line_is_a_doubt(self):
        import_csv(self.kassa, "Giro", (-6, "Dentist", "-437.43"))
        self.kassa.add("-437.43", "--payee=Dentist")
        answer_only_item(self.kassa, "merge")
        self.expect(Giro="-437.43")

    def test_a_second_format_with_value_dates(self):
        lines = [(-30 + 2 * i, f"Shop {'ABCDEF'[i]}x", f"-{i + 1}.10") for i in range(6)]
        import_csv(self.kassa, "Giro", *lines)
        import_ofx(self.kassa, "Giro", *((d + 1, name, amount, f"id-{d}00") for d, name, amount in lines))
        self.expect(Giro="-21.60")

    def test_a_line_comes_again_with_its_id_and_a_new_amount(self):
        import_ofx(self.kassa, "Giro", (-5, "Hotel", "-100.00", "id-778899"))
        import_ofx(self.kassa, "Giro", (-3, "Hotel", "-112.00", "id-778899"))
        answer_only_item(self.kassa, "merge")
        self.expect(Giro="-112.00")

    def test_equal_fees_do_not_make_merged_accounts_one(self):
        for name in "Giro", "Old":
            import_csv(self.kassa, name, (-36, "Account fee", "-5.00"), (-6, "Account fee", "-5.00"))
        self.kassa("merge", "account", "Old", "Giro")
        self.expect(Giro="-20.00", review=["duplicate", "duplicate"])

    def test_merged_accounts_whose_statements_continue_each_other(self):
        import_with_balances(self.kassa, "Giro", *JANUARY)
        import_with_balances(self.kassa, "New", *FEBRUARY)
        self.kassa("merge", "account", "New", "Giro")
        answer_only_item(self.kassa, "merge")
        self.expect(Giro="900.00")

    def test_too_many_merged_accounts_are_refused(self):
        for index in range(32):
            self.kassa("account", "add", f"A{index}", "--balance=10")
            if index < 31:
                self.kassa("merge", "account", f"A{index}", "Giro")
        self.assertIn("At most 32", self.kassa.refuse("merge", "account", "A31", "Giro"))
        self.expect(Giro="310.00", A31="10.00")

    def test_a_typed_balance_includes_a_bill_that_was_overdue(self):
        add_schedule(self.kassa, "-800", -5, "--payee=Landlord", "--automatic=yes")
        self.kassa("account", "edit", "Giro", "--balance=200")
        self.kassa("schedules", "run")
        self.expect(Giro="200.00")

    def test_deleting_a_transfer_that_one_bank_lacks_keeps_the_line_of_the_other(self):
        self.kassa("account", "add", "Savings")
        self.kassa.add("-500", "--to-account=Savings", "--date", day(-29))
        import_csv(self.kassa, "Savings", (-29, "Deposit", "500.00"))
        import_with_balances(self.kassa, "Giro", *MARCH)
        answer_only_item(self.kassa, "delete")
        self.expect(Giro="790.00", Savings="500.00")

    def test_an_adjustment_is_removed_when_its_statement_comes(self):
        import_with_balances(self.kassa, "Giro", *JANUARY)
        import_with_balances(self.kassa, "Giro", *MARCH)
        answer_only_item(self.kassa, "adjust")
        import_with_balances(self.kassa, "Giro", *FEBRUARY)
        answer_only_item(self.kassa, "adjust")
        self.expect(Giro="790.00")
        self.assertEqual(len(self.kassa("list")), 6)

    def test_an_earlier_download_of_the_same_day_leaves_the_balance(self):
        import_with_balances(self.kassa, "Giro", *JANUARY, (-61, "C", "-7.00", "963.00"))
        import_with_balances(self.kassa, "Giro", *JANUARY)
        self.expect(Giro="963.00")

    def test_an_unknown_answer_names_the_known_ones(self):
        import_with_balances(self.kassa, "Giro", *JANUARY)
        import_with_balances(self.kassa, "Giro", *MARCH)
        self.assertIn(
            "accept", self.kassa.refuse("review", "answer", self.kassa("review", "--doubts")[0]["id"], "yes")
        )
        self.assertIn("no item", self.kassa.refuse("review", "answer", "nothing", "yes"))


if __name__ == "__main__":
    unittest.main()
