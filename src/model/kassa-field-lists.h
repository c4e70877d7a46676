#pragma once

/* The one description of each record's fields, from which both the validation and the accessors are derived.
 *
 * A row is X (type, name, label, kind, ONE or LIST, REQUIRED or OPTIONAL, the type of an object's members).
 * The kinds are those of KassaFieldKind, and a field without a label is never shown. */

/* clang-format off */

/* What every type that is found by name has. "merged_into" is the merge of book format 1, which deleted the
 * record and added its amounts to the other. */
#define KASSA_COMMON_NAMED_FIELDS(X, T) \
  X (T, name, N_ ("Name"), NAME, ONE, REQUIRED, none) \
  X (T, archived, N_ ("Archived"), FLAG, ONE, OPTIONAL, none) \
  X (T, alias_of, N_ ("Merged into"), ID, ONE, OPTIONAL, none) \
  X (T, merged_into, NULL, ID, ONE, OPTIONAL, none)

/* What a schedule passes on to its bookings. */
#define KASSA_COMMON_TEMPLATE_FIELDS(X, T) \
  X (T, money, N_ ("Amount, account and category"), OBJECT, ONE, REQUIRED, money) \
  X (T, payee, N_ ("Payee"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, note, N_ ("Note"), TEXT, ONE, OPTIONAL, none) \
  X (T, tags, N_ ("Tags"), REFERENCE, LIST, OPTIONAL, none)

#define KASSA_FIELDS_weight(X, T) \
  X (T, person, N_ ("Person"), REFERENCE, ONE, REQUIRED, none) \
  X (T, weight, N_ ("Share"), INTEGER, ONE, REQUIRED, none)

#define KASSA_FIELDS_default_shares(X, T) \
  X (T, from, N_ ("From"), DATE, ONE, REQUIRED, none) \
  X (T, shares, N_ ("Shares"), OBJECT, LIST, REQUIRED, weight) \
  X (T, backfill_until, NULL, DATE, ONE, OPTIONAL, none) \
  X (T, backfill_accounts, NULL, REFERENCE, LIST, OPTIONAL, none)

#define KASSA_FIELDS_book(X, T) \
  X (T, name, N_ ("Name"), NAME, ONE, REQUIRED, none) \
  X (T, currency, N_ ("Currency"), CURRENCY, ONE, REQUIRED, none) \
  X (T, payday, N_ ("Payday"), INTEGER, ONE, OPTIONAL, none) \
  X (T, budget_start, N_ ("Start of the budget"), DATE, ONE, OPTIONAL, none) \
  X (T, to_zero, N_ ("Budget to zero"), FLAG, ONE, OPTIONAL, none) \
  X (T, default_shares, N_ ("Usual shares"), OBJECT, ONE, OPTIONAL, default_shares) \
  X (T, upload, NULL, ANY, ONE, OPTIONAL, none)

#define KASSA_FIELDS_member(X, T) \
  X (T, email, N_ ("E-mail address"), TEXT, ONE, OPTIONAL, none) \
  X (T, role, N_ ("Role"), TEXT, ONE, REQUIRED, none)

#define KASSA_FIELDS_opening(X, T) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none) \
  X (T, confirmed, N_ ("Confirmed on"), DATE, ONE, OPTIONAL, none)

#define KASSA_FIELDS_account(X, T) \
  KASSA_COMMON_NAMED_FIELDS (X, T) \
  X (T, currency, N_ ("Currency"), CURRENCY, ONE, REQUIRED, none) \
  X (T, kind, N_ ("Kind"), NAME, ONE, OPTIONAL, none) \
  X (T, number, N_ ("Account number"), NAME, ONE, OPTIONAL, none) \
  X (T, other_numbers, NULL, NAME, LIST, OPTIONAL, none) \
  X (T, opening, N_ ("Opening balance"), OBJECT, ONE, OPTIONAL, opening) \
  X (T, off_budget, N_ ("Off budget"), FLAG, ONE, OPTIONAL, none) \
  X (T, owner, N_ ("Owner"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, same_account, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, import_answers, NULL, ANY, ONE, OPTIONAL, none)

#define KASSA_FIELDS_goal(X, T) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none) \
  X (T, date, N_ ("Date"), DATE, ONE, REQUIRED, none)

/* "rollover" and "goal" apply until a budget_policy replaces them. */
#define KASSA_FIELDS_category(X, T) \
  KASSA_COMMON_NAMED_FIELDS (X, T) \
  X (T, income, N_ ("Income"), FLAG, ONE, OPTIONAL, none) \
  X (T, group, N_ ("Group"), NAME, ONE, OPTIONAL, none) \
  X (T, icon, N_ ("Icon"), NAME, ONE, OPTIONAL, none) \
  X (T, color, N_ ("Color"), NAME, ONE, OPTIONAL, none) \
  X (T, position, NULL, INTEGER, ONE, OPTIONAL, none) \
  X (T, note, N_ ("Note"), TEXT, ONE, OPTIONAL, none) \
  X (T, rollover, N_ ("Rolls over"), FLAG, ONE, OPTIONAL, none) \
  X (T, goal, N_ ("Goal"), OBJECT, ONE, OPTIONAL, goal)

#define KASSA_FIELDS_person(X, T) \
  KASSA_COMMON_NAMED_FIELDS (X, T) \
  X (T, member, NULL, ID, ONE, OPTIONAL, none)

#define KASSA_FIELDS_named(X, T) \
  KASSA_COMMON_NAMED_FIELDS (X, T)

#define KASSA_FIELDS_period_length(X, T) \
  X (T, every, N_ ("Interval"), INTEGER, ONE, REQUIRED, none) \
  X (T, unit, N_ ("Unit"), NAME, ONE, REQUIRED, none)

/* With a "length", "period" is the period's first day. Without one, it is the 1st of the month in which a monthly
 * period starts on the book's "payday". The same holds for a budget_move. */
#define KASSA_FIELDS_budget(X, T) \
  X (T, category, N_ ("Category"), REFERENCE, ONE, REQUIRED, none) \
  X (T, period, N_ ("Period"), DATE, ONE, REQUIRED, none) \
  X (T, length, NULL, OBJECT, ONE, OPTIONAL, period_length) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, OPTIONAL, none)

/* A missing end is the money that is not assigned. */
#define KASSA_FIELDS_budget_move(X, T) \
  X (T, period, N_ ("Period"), DATE, ONE, REQUIRED, none) \
  X (T, length, NULL, OBJECT, ONE, OPTIONAL, period_length) \
  X (T, from, N_ ("From"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, to, N_ ("To"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none)

/* "chosen" is the day on which the change was made. */
#define KASSA_FIELDS_calendar_rule(X, T) \
  X (T, from, N_ ("From"), DATE, ONE, REQUIRED, none) \
  X (T, every, N_ ("Interval"), INTEGER, ONE, REQUIRED, none) \
  X (T, unit, N_ ("Unit"), NAME, ONE, REQUIRED, none) \
  X (T, anchor, NULL, DATE, ONE, REQUIRED, none) \
  X (T, chosen, NULL, DATE, ONE, OPTIONAL, none)

#define KASSA_FIELDS_budget_calendar(X, T) \
  X (T, rule, N_ ("Budget periods"), OBJECT, ONE, OPTIONAL, calendar_rule)

/* It replaces the book's "budget_start" and "to_zero". */
#define KASSA_FIELDS_budget_settings(X, T) \
  X (T, start, N_ ("Start of the budget"), DATE, ONE, OPTIONAL, none) \
  X (T, to_zero, N_ ("Budget to zero"), FLAG, ONE, OPTIONAL, none)

#define KASSA_FIELDS_target(X, T) \
  X (T, kind, NULL, NAME, ONE, REQUIRED, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, date, N_ ("Date"), DATE, ONE, OPTIONAL, none) \
  X (T, months, NULL, INTEGER, ONE, OPTIONAL, none) \
  X (T, priority, NULL, NAME, ONE, OPTIONAL, none)

#define KASSA_FIELDS_rollover(X, T) \
  X (T, enabled, N_ ("Rolls over"), FLAG, ONE, OPTIONAL, none)

/* A field applies from the period of "from" until a later record of the category has that field. Without a
 * category, "rollover" is the switch for all categories. */
#define KASSA_FIELDS_budget_policy(X, T) \
  X (T, category, N_ ("Category"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, from, NULL, DATE, ONE, REQUIRED, none) \
  X (T, rollover, N_ ("Rolls over"), OBJECT, ONE, OPTIONAL, rollover) \
  X (T, target, N_ ("Target"), OBJECT, ONE, OPTIONAL, target)

#define KASSA_FIELDS_rate(X, T) \
  X (T, currency, N_ ("Currency"), CURRENCY, ONE, REQUIRED, none) \
  X (T, date, N_ ("Date"), DATE, ONE, REQUIRED, none) \
  X (T, rate, N_ ("Rate"), NAME, ONE, OPTIONAL, none)

/* The ECB's rates of the month that starts on "month". "rates" has a member for each currency: its units per
 * euro on each day from the 1st, separated by commas, and empty for a day without a rate. */
#define KASSA_FIELDS_reference_rates(X, T) \
  X (T, month, NULL, DATE, ONE, REQUIRED, none) \
  X (T, rates, NULL, ANY, ONE, OPTIONAL, none)

/* A part with an "account" is a transfer, and that account receives the negated amount. */
#define KASSA_FIELDS_split(X, T) \
  X (T, account, N_ ("Transfer with"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, category, N_ ("Category"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none) \
  X (T, note, N_ ("Note"), TEXT, ONE, OPTIONAL, none)

#define KASSA_FIELDS_share(X, T) \
  X (T, person, N_ ("Person"), REFERENCE, ONE, REQUIRED, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none) \
  X (T, weight, NULL, INTEGER, ONE, OPTIONAL, none)

/* The household booking that is the other side of a private one's transfer, as its owner last agreed to it. */
#define KASSA_FIELDS_counterpart(X, T) \
  X (T, booking, NULL, ID, ONE, REQUIRED, none) \
  X (T, account, N_ ("Transfer with"), REFERENCE, ONE, REQUIRED, none) \
  X (T, amount, NULL, AMOUNT, ONE, REQUIRED, none) \
  X (T, differs, NULL, FLAG, ONE, OPTIONAL, none)

/* "currency" counts only without an "account", and is the book's by default. */
#define KASSA_FIELDS_money(X, T) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none) \
  X (T, account, N_ ("Account"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, category, N_ ("Category"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, to_amount, N_ ("Amount received"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, to_account, N_ ("Receiving account"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, splits, N_ ("Parts"), OBJECT, LIST, OPTIONAL, split) \
  X (T, payer, N_ ("Paid by"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, shares, N_ ("Shares"), OBJECT, LIST, OPTIONAL, share) \
  X (T, currency, NULL, CURRENCY, ONE, OPTIONAL, none) \
  X (T, counterpart, NULL, OBJECT, ONE, OPTIONAL, counterpart) \
  X (T, unshared, NULL, FLAG, ONE, OPTIONAL, none)

/* "base" has the booking's entered fields when it was last combined with "into". */
#define KASSA_FIELDS_joined(X, T) \
  X (T, into, NULL, ID, ONE, REQUIRED, none) \
  X (T, payee, NULL, REFERENCE, ONE, OPTIONAL, none) \
  X (T, base, NULL, ANY, ONE, OPTIONAL, none)

/* The fields of a booking's third and further sides, which only a split with several transfer parts has. */
#define KASSA_COMMON_SIDE_FIELDS(X, T, side) \
  X (T, side##_date, N_ ("Date in a part’s account"), DATE, ONE, OPTIONAL, none) \
  X (T, side##_lines, NULL, ID, LIST, OPTIONAL, none) \
  X (T, side##_bank_date, NULL, DATE, ONE, OPTIONAL, none) \
  X (T, side##_cleared, N_ ("Cleared in a part’s account"), FLAG, ONE, OPTIONAL, none) \
  X (T, side##_reconciled, N_ ("Reconciled in a part’s account"), FLAG, ONE, OPTIONAL, none) \
  X (T, side##_included, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, side##_after, NULL, ID, ONE, OPTIONAL, none) \
  X (T, side##_bank_id, NULL, NAME, ONE, OPTIONAL, none)

#define KASSA_FIELDS_booking(X, T) \
  X (T, date, N_ ("Date"), DATE, ONE, REQUIRED, none) \
  X (T, position, NULL, INTEGER, ONE, OPTIONAL, none) \
  KASSA_COMMON_TEMPLATE_FIELDS (X, T) \
  X (T, bank_text, N_ ("Text on the statement"), TEXT, ONE, OPTIONAL, none) \
  X (T, lines, NULL, ID, LIST, OPTIONAL, none) \
  X (T, bank_date, NULL, DATE, ONE, OPTIONAL, none) \
  X (T, unknown_state, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, guessed_category, NULL, REFERENCE, ONE, OPTIONAL, none) \
  X (T, left_uncategorized, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, corrected_at, NULL, INTEGER, ONE, OPTIONAL, none) \
  X (T, cleared, N_ ("Cleared"), FLAG, ONE, OPTIONAL, none) \
  X (T, reconciled, N_ ("Reconciled"), FLAG, ONE, OPTIONAL, none) \
  X (T, included, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, after, NULL, ID, ONE, OPTIONAL, none) \
  X (T, bank_id, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, payee_number, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, to_date, N_ ("Date received"), DATE, ONE, OPTIONAL, none) \
  X (T, to_lines, NULL, ID, LIST, OPTIONAL, none) \
  X (T, to_bank_date, NULL, DATE, ONE, OPTIONAL, none) \
  X (T, to_cleared, N_ ("Cleared in the receiving account"), FLAG, ONE, OPTIONAL, none) \
  X (T, to_reconciled, N_ ("Reconciled in the receiving account"), FLAG, ONE, OPTIONAL, none) \
  X (T, to_included, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, to_after, NULL, ID, ONE, OPTIONAL, none) \
  X (T, to_bank_id, NULL, NAME, ONE, OPTIONAL, none) \
  KASSA_COMMON_SIDE_FIELDS (X, T, to2) \
  KASSA_COMMON_SIDE_FIELDS (X, T, to3) \
  KASSA_COMMON_SIDE_FIELDS (X, T, to4) \
  KASSA_COMMON_SIDE_FIELDS (X, T, to5) \
  X (T, occurrences, NULL, ID, LIST, OPTIONAL, none) \
  X (T, scheduled, NULL, AMOUNT, ONE, OPTIONAL, none) \
  X (T, exchange, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, private_transfer, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, account_versions, NULL, INTEGER, ONE, OPTIONAL, none) \
  X (T, adjustment, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, outstanding, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, joined, NULL, OBJECT, ONE, OPTIONAL, joined) \
  X (T, merged_into, NULL, ID, ONE, OPTIONAL, none) \
  X (T, distinct_from, NULL, ID, LIST, OPTIONAL, none)

#define KASSA_FIELDS_balance(X, T) \
  X (T, account, N_ ("Account"), ID, ONE, REQUIRED, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none) \
  X (T, date, N_ ("Date"), DATE, ONE, REQUIRED, none) \
  X (T, source, NULL, NAME, ONE, REQUIRED, none) \
  X (T, serial, NULL, INTEGER, ONE, OPTIONAL, none) \
  X (T, follows, NULL, ID, ONE, OPTIONAL, none) \
  X (T, follows_amount, NULL, AMOUNT, ONE, OPTIONAL, none) \
  X (T, covers, NULL, ID, LIST, OPTIONAL, none) \
  X (T, first_date, NULL, DATE, ONE, OPTIONAL, none) \
  X (T, total, NULL, AMOUNT, ONE, OPTIONAL, none) \
  X (T, accepted, NULL, AMOUNT, LIST, OPTIONAL, none)

#define KASSA_FIELDS_period(X, T) \
  X (T, account, NULL, ID, ONE, REQUIRED, none) \
  X (T, first_date, NULL, DATE, ONE, REQUIRED, none) \
  X (T, date, NULL, DATE, ONE, REQUIRED, none)

#define KASSA_FIELDS_held_amount(X, T) \
  X (T, balance, NULL, ID, ONE, REQUIRED, none) \
  X (T, booking, NULL, ID, ONE, REQUIRED, none) \
  X (T, account, NULL, ID, ONE, REQUIRED, none) \
  X (T, amount, NULL, AMOUNT, ONE, REQUIRED, none) \
  X (T, same_day, NULL, FLAG, ONE, OPTIONAL, none)

#define KASSA_FIELDS_match(X, T) \
  X (T, type, NULL, NAME, ONE, REQUIRED, none) \
  X (T, first, NULL, ID, ONE, REQUIRED, none) \
  X (T, second, NULL, ID, ONE, REQUIRED, none) \
  X (T, reason, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, payees, NULL, REFERENCE, LIST, OPTIONAL, none) \
  X (T, answer, NULL, NAME, ONE, OPTIONAL, none)

#define KASSA_FIELDS_attachment(X, T) \
  X (T, booking, NULL, ID, ONE, REQUIRED, none) \
  X (T, hash, NULL, NAME, ONE, REQUIRED, none) \
  X (T, name, N_ ("Name"), NAME, ONE, OPTIONAL, none) \
  X (T, text, NULL, TEXT, ONE, OPTIONAL, none)

#define KASSA_FIELDS_recurrence(X, T) \
  X (T, start, N_ ("Start"), DATE, ONE, REQUIRED, none) \
  X (T, every, N_ ("Interval"), INTEGER, ONE, REQUIRED, none) \
  X (T, unit, N_ ("Unit"), NAME, ONE, REQUIRED, none) \
  X (T, last_day, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, weekend, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, end, N_ ("End"), DATE, ONE, OPTIONAL, none) \
  X (T, since, NULL, DATE, ONE, OPTIONAL, none)

#define KASSA_FIELDS_schedule(X, T) \
  KASSA_COMMON_TEMPLATE_FIELDS (X, T) \
  X (T, rule, N_ ("Repetition"), OBJECT, ONE, REQUIRED, recurrence) \
  X (T, automatic, N_ ("Booked automatically"), FLAG, ONE, OPTIONAL, none) \
  X (T, usual_shares, N_ ("Shared as usual"), FLAG, ONE, OPTIONAL, none)

#define KASSA_FIELDS_skip(X, T) \
  X (T, schedule, NULL, ID, ONE, REQUIRED, none) \
  X (T, date, N_ ("Date"), DATE, ONE, REQUIRED, none)

#define KASSA_FIELDS_range(X, T) \
  X (T, least, N_ ("At least"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, most, N_ ("At most"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, currency, NULL, CURRENCY, ONE, REQUIRED, none)

#define KASSA_FIELDS_rule(X, T) \
  X (T, position, NULL, INTEGER, ONE, OPTIONAL, none) \
  X (T, if_payee, N_ ("Payee contains"), NAME, ONE, OPTIONAL, none) \
  X (T, if_text, N_ ("Text contains"), TEXT, ONE, OPTIONAL, none) \
  X (T, if_account, N_ ("Account"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, direction, N_ ("Direction"), NAME, ONE, OPTIONAL, none) \
  X (T, range, N_ ("Amount"), OBJECT, ONE, OPTIONAL, range) \
  X (T, payee, N_ ("Payee"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, category, N_ ("Category"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, tags, N_ ("Tags"), REFERENCE, LIST, OPTIONAL, none) \
  X (T, transfer, N_ ("Transfer with"), REFERENCE, ONE, OPTIONAL, none)

#define KASSA_FIELDS_settlement(X, T) \
  X (T, date, N_ ("Date"), DATE, ONE, REQUIRED, none) \
  X (T, from, N_ ("From"), REFERENCE, ONE, REQUIRED, none) \
  X (T, to, N_ ("To"), REFERENCE, ONE, REQUIRED, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none) \
  X (T, currency, N_ ("Currency"), CURRENCY, ONE, REQUIRED, none) \
  X (T, booking, NULL, ID, ONE, OPTIONAL, none)

/* In force from "date" until the next terms of the account. The first also apply to earlier payments. */
#define KASSA_FIELDS_loan_terms(X, T) \
  X (T, account, N_ ("Account"), REFERENCE, ONE, REQUIRED, none) \
  X (T, date, N_ ("From"), DATE, ONE, REQUIRED, none) \
  X (T, rate, N_ ("Interest rate"), NAME, ONE, OPTIONAL, none) \
  X (T, payment, N_ ("Monthly payment"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, due_day, N_ ("Day of the month"), INTEGER, ONE, OPTIONAL, none) \
  X (T, category, N_ ("Category for interest"), REFERENCE, ONE, OPTIONAL, none)

/* Marks the expense "booking" as reimbursable. Without "amount", all of it is. */
#define KASSA_FIELDS_reimbursement(X, T) \
  X (T, booking, NULL, ID, ONE, REQUIRED, none) \
  X (T, account, NULL, REFERENCE, ONE, OPTIONAL, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, debtor, N_ ("Expected from"), NAME, ONE, OPTIONAL, none) \
  X (T, written_off, N_ ("Written off"), FLAG, ONE, OPTIONAL, none)

/* Links the incoming "booking" to the reimbursable booking "expense". The amount is derived. */
#define KASSA_FIELDS_repayment(X, T) \
  X (T, booking, NULL, ID, ONE, REQUIRED, none) \
  X (T, account, NULL, REFERENCE, ONE, OPTIONAL, none) \
  X (T, expense, NULL, ID, ONE, REQUIRED, none)

/* A KassaFilter. "date_range" names dates relative to today, in the place of the two dates. */
#define KASSA_COMMON_FILTER_FIELDS(X, T) \
  X (T, account, N_ ("Account"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, category, N_ ("Category"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, uncategorized, N_ ("Uncategorized"), FLAG, ONE, OPTIONAL, none) \
  X (T, group, N_ ("Group"), NAME, ONE, OPTIONAL, none) \
  X (T, flow, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, payee, N_ ("Payee"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, without_payee, N_ ("No Payee"), FLAG, ONE, OPTIONAL, none) \
  X (T, tag, N_ ("Tag"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, person, N_ ("Person"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, joint, N_ ("Joint"), FLAG, ONE, OPTIONAL, none) \
  X (T, unreconciled, N_ ("Not Reconciled"), FLAG, ONE, OPTIONAL, none) \
  X (T, date_range, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, first_date, N_ ("Start"), DATE, ONE, OPTIONAL, none) \
  X (T, last_date, N_ ("End"), DATE, ONE, OPTIONAL, none) \
  X (T, least, N_ ("At least"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, most, N_ ("At most"), AMOUNT, ONE, OPTIONAL, none) \
  X (T, search, N_ ("Search"), TEXT, ONE, OPTIONAL, none)

#define KASSA_FIELDS_saved_filter(X, T) \
  X (T, name, N_ ("Name"), NAME, ONE, REQUIRED, none) \
  KASSA_COMMON_FILTER_FIELDS (X, T)

/* "kind", "period" and "interval" are words of store/reports. */
#define KASSA_FIELDS_saved_report(X, T) \
  X (T, name, N_ ("Name"), NAME, ONE, REQUIRED, none) \
  X (T, kind, NULL, NAME, ONE, REQUIRED, none) \
  X (T, period, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, interval, NULL, NAME, ONE, OPTIONAL, none) \
  X (T, as_table, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, pinned, N_ ("Pinned to Overview"), FLAG, ONE, OPTIONAL, none) \
  KASSA_COMMON_FILTER_FIELDS (X, T)

/* Recurring payments that are not to be suggested as a schedule. */
#define KASSA_FIELDS_ignored_series(X, T) \
  X (T, account, N_ ("Account"), REFERENCE, ONE, REQUIRED, none) \
  X (T, to_account, N_ ("Receiving account"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, payee, N_ ("Payee"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, category, N_ ("Category"), REFERENCE, ONE, OPTIONAL, none) \
  X (T, amount, N_ ("Amount"), AMOUNT, ONE, REQUIRED, none)

#define KASSA_FIELDS_shopping_item(X, T) \
  X (T, name, N_ ("Name"), NAME, ONE, REQUIRED, none) \
  X (T, done, N_ ("Bought"), FLAG, ONE, OPTIONAL, none) \
  X (T, position, NULL, INTEGER, ONE, OPTIONAL, none)

#define KASSA_FIELDS_conflict(X, T) \
  X (T, type, NULL, TEXT, ONE, REQUIRED, none) \
  X (T, record, NULL, ID, ONE, REQUIRED, none) \
  X (T, field, NULL, TEXT, ONE, REQUIRED, none) \
  X (T, kept, NULL, ANY, ONE, OPTIONAL, none) \
  X (T, displaced, NULL, ANY, ONE, OPTIONAL, none) \
  X (T, kept_by, NULL, ID, ONE, OPTIONAL, none) \
  X (T, displaced_by, NULL, ID, ONE, OPTIONAL, none) \
  X (T, source, NULL, ID, ONE, OPTIONAL, none)

/* A change that a restored server has lost and a viewer's device still has. "entries" has the keys of the
 * lost entries, "sources" the key of the last one that set each field or "deleted", and "before" an array of each
 * field's earlier values. One that is "accepted" has nothing but its keys. */
#define KASSA_FIELDS_proposal(X, T) \
  X (T, type, NULL, TEXT, ONE, REQUIRED, none) \
  X (T, record, NULL, ID, ONE, REQUIRED, none) \
  X (T, entries, NULL, ID, LIST, OPTIONAL, none) \
  X (T, sources, NULL, ANY, ONE, OPTIONAL, none) \
  X (T, before, NULL, ANY, ONE, OPTIONAL, none) \
  X (T, after, NULL, ANY, ONE, OPTIONAL, none) \
  X (T, creates, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, deletes, NULL, FLAG, ONE, OPTIONAL, none) \
  X (T, accepted, NULL, FLAG, ONE, OPTIONAL, none)

/* An object's type comes before the types that contain it. */
#define KASSA_FOREACH_FIELD_TYPE(X) \
  X (weight) X (default_shares) X (book) X (member) X (opening) X (account) X (goal) X (category) \
  X (period_length) X (calendar_rule) X (budget_calendar) X (budget_settings) X (target) X (rollover) \
  X (budget_policy) \
  X (person) X (named) X (budget) X (budget_move) X (rate) X (split) X (share) X (counterpart) X (money) X (joined) \
  X (booking) X (balance) X (period) X (held_amount) X (match) X (attachment) X (recurrence) \
  X (schedule) X (skip) X (range) X (rule) X (settlement) \
  X (saved_report) X (ignored_series) \
  X (saved_filter) X (shopping_item) X (conflict) X (proposal) \
  X (loan_terms) X (reimbursement) X (repayment) X (reference_rates)

/* clang-format on */
