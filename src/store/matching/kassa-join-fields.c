#include "store/matching/kassa-join-fields.h"

#include "store/accounts/kassa-accounts.h"
#include "store/balances/kassa-balance-marks.h"
#include "store/book/kassa-aliases.h"
#include "store/people/kassa-people.h"

static const char *const snapshot_fields[] = { "money",
                                               "payee",
                                               "note",
                                               "tags",
                                               "date",
                                               "reconciled",
                                               "to_reconciled",
                                               "to2_reconciled",
                                               "to3_reconciled",
                                               "to4_reconciled",
                                               "to5_reconciled",
                                               "occurrences",
                                               NULL };
/* The members of "money" that are chosen together. */
static const char *const categorization[] = { "category", "splits", NULL };
static const char *const sharing[] = { "payer", "shares", "unshared", NULL };

typedef struct
{
  const KassaRecord *record;
  JsonObject *fields;   /* with aliases resolved */
  JsonObject *original; /* what it had before any person's edit; for a late edit, the snapshot */
  KassaBooking view;
} JoinInput;

typedef struct
{
  KassaDb *db;
  JoinInput target, member;
  gboolean is_late;
  KassaJoinResult result;
} Combination;

void
kassa_join_result_clear (KassaJoinResult *self)
{
  g_clear_pointer (&self->changes, json_object_unref);
  g_clear_pointer (&self->displaced, json_object_unref);
}

JsonObject *
kassa_join_take_snapshot (JsonObject *fields)
{
  JsonObject *snapshot = json_object_new ();

  for (const char *const *name = snapshot_fields; *name; name++)
    if (kassa_json_get (fields, *name))
      kassa_json_set (snapshot, *name, kassa_json_get (fields, *name));
  return snapshot;
}

static JsonObject *
get_money (JsonObject *fields)
{
  return KASSA_GET (fields, booking, money);
}

static gboolean
members_equal (JsonObject *a, JsonObject *b, const char *const *names)
{
  for (; *names; names++)
    if (!kassa_json_equal (kassa_json_get (a, *names), kassa_json_get (b, *names)))
      return FALSE;
  return TRUE;
}

static void
copy_members (JsonObject *to, JsonObject *from, const char *const *names)
{
  for (; *names; names++)
    if (kassa_json_get (from, *names))
      kassa_json_set (to, *names, kassa_json_get (from, *names));
    else
      json_object_remove_member (to, *names);
}

/* All of a typed booking is entered. What a file, a schedule or a reconciliation gave is in the oldest rows
 * of the history. */
static JsonObject *
load_original (KassaDb *db, const KassaRecord *record)
{
  if (!kassa_id_is_derived (record->id.text) && !KASSA_GET_NODE (record->fields, booking, adjustment))
    return json_object_new ();

  g_autoptr (JsonObject) original = json_object_ref (record->fields);
  g_autoptr (KassaQuery) history =
      kassa_db_query (db, "SELECT change FROM history WHERE record = ? ORDER BY at DESC, rowid DESC",
                      DB_KEY (record->id.text));

  while (kassa_query_next (history))
    {
      g_autoptr (JsonObject) change = kassa_record_parse_column (db, history, 0), later = original;

      original = kassa_json_merge (later, kassa_json_get_object (change, "old"));
    }
  return kassa_aliases_resolve_fields (db, KASSA_RECORD_BOOKING, original);
}

static void
copy_unentered_members (JsonObject *snapshot, JsonObject *fields, JsonObject *original,
                        const char *const *names)
{
  for (; *names; names++)
    if (kassa_json_equal (kassa_json_get (fields, *names), kassa_json_get (original, *names)))
      copy_members (snapshot, fields, (const char *[]){ *names, NULL });
}

/* Two devices that import one line can fill it in differently, and the snapshot may be of the version that
 * the server did not keep. A value that the record was created with is therefore no late edit. */
static JsonObject *
load_snapshot (KassaDb *db, const KassaRecord *record, JsonObject *fields, JsonObject *stored)
{
  g_autoptr (JsonObject) resolved = kassa_aliases_resolve_fields (db, KASSA_RECORD_BOOKING, stored);
  JsonObject *snapshot = kassa_json_merge (resolved, NULL);

  if (!kassa_id_is_derived (record->id.text))
    return snapshot;

  g_autoptr (JsonObject) original = load_original (db, record);
  JsonObject *money = kassa_json_merge (get_money (resolved), NULL);
  copy_unentered_members (snapshot, fields, original, snapshot_fields);
  copy_unentered_members (money, get_money (fields), get_money (original), categorization);
  copy_unentered_members (money, get_money (fields), get_money (original), sharing);
  KASSA_SET (snapshot, booking, money, money);
  return snapshot;
}

static JoinInput
input_new (KassaDb *db, const KassaRecord *record, JsonObject *snapshot)
{
  JsonObject *fields = kassa_aliases_resolve_fields (db, KASSA_RECORD_BOOKING, record->fields);

  return (JoinInput){ record, fields,
                      snapshot ? load_snapshot (db, record, fields, snapshot) : load_original (db, record),
                      kassa_booking_view (fields) };
}

static void
input_clear (JoinInput *self)
{
  json_object_unref (self->fields);
  json_object_unref (self->original);
}

/* With a NULL `category`, whether any part has one or is a transfer. */
static gboolean
has_part_in (JsonObject *money, const char *category)
{
  JsonArray *splits = KASSA_GET (money, money, splits);

  for (guint i = 0; i < kassa_json_array_length (splits); i++)
    {
      JsonObject *part = kassa_json_array_get_object (splits, i);
      const char *own = KASSA_GET (part, split, category);

      if (category ? g_strcmp0 (own, category) == 0 : own || KASSA_GET (part, split, account))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_entered_category (const JoinInput *self, gboolean is_late)
{
  return !members_equal (get_money (self->fields), get_money (self->original), categorization)
         || (!is_late && has_part_in (get_money (self->fields), NULL));
}

static gboolean
has_entered_shares (KassaDb *db, const JoinInput *self, gboolean is_late)
{
  JsonObject *money = get_money (self->fields);

  if (is_late)
    return !members_equal (money, get_money (self->original), sharing);
  if (!KASSA_GET_NODE (money, money, shares))
    return KASSA_GET (money, money, unshared);

  g_autoptr (JsonObject) usual = kassa_json_merge (money, NULL);
  json_object_remove_member (usual, KASSA_KEY (money, shares));
  kassa_people_share_as_usual (db, usual, self->view.sides[0].date);
  return !members_equal (money, usual, sharing);
}

gboolean
kassa_join_has_entered_parts (KassaDb *db, const KassaRecord *record)
{
  JsonObject *money = get_money (record->fields);

  if (!KASSA_GET_NODE (money, money, category) && !KASSA_GET_NODE (money, money, shares))
    return KASSA_GET_NODE (money, money, splits) != NULL;

  JoinInput input = input_new (db, record, NULL);
  gboolean has_parts = input.view.splits || has_entered_category (&input, FALSE)
                       || (input.view.shares && has_entered_shares (db, &input, FALSE));
  input_clear (&input);
  return has_parts;
}

/* A late edit to a value that the target still has as it was is no conflict. */
static gboolean
has_base_value (const Combination *self, const char *const *names)
{
  return self->is_late
         && members_equal (get_money (self->target.fields), get_money (self->member.original), names);
}

/* These two put the chosen members into `money`, and the others into `other`. They return whether both were
 * entered and contradict each other. */
static gboolean
combine_categories (const Combination *self, JsonObject *money, JsonObject *other)
{
  JsonObject *mine = get_money (self->target.fields), *theirs = get_money (self->member.fields);
  const KassaBooking *target = &self->target.view, *member = &self->member.view;
  gboolean target_has_any = target->category || has_part_in (mine, NULL);
  gboolean member_entered = has_entered_category (&self->member, self->is_late);
  gboolean target_entered =
      target_has_any && has_entered_category (&self->target, FALSE) && !has_base_value (self, categorization);
  gboolean takes_member = FALSE, conflicts = FALSE;

  if (members_equal (mine, theirs, categorization) || (self->is_late && !member_entered))
    return FALSE;
  if (!self->is_late && !member->category && !member->splits)
    return FALSE;
  if (!target_entered)
    takes_member = member_entered || (!target_has_any && (member->category || !target->splits));
  else if (member_entered)
    {
      takes_member = member->splits && !target->splits;
      conflicts = takes_member
                      ? !has_part_in (theirs, target->category)
                      : member->splits || (member->category && !has_part_in (mine, member->category));
    }
  copy_members (money, takes_member ? theirs : mine, categorization);
  copy_members (other, takes_member == conflicts ? mine : theirs, categorization);
  return conflicts;
}

static gboolean
combine_shares (const Combination *self, JsonObject *money, JsonObject *other)
{
  JsonObject *mine = get_money (self->target.fields), *theirs = get_money (self->member.fields);
  gboolean member_entered = has_entered_shares (self->db, &self->member, self->is_late);
  gboolean target_entered =
      has_entered_shares (self->db, &self->target, FALSE) && !has_base_value (self, sharing);

  if (members_equal (mine, theirs, sharing) || (self->is_late && !member_entered))
    return FALSE;
  if (member_entered && target_entered)
    {
      copy_members (other, theirs, sharing);
      return TRUE;
    }
  if (member_entered || (!target_entered && self->member.view.shares && !self->target.view.shares))
    {
      copy_members (money, theirs, sharing);
      copy_members (other, theirs, sharing);
    }
  return FALSE;
}

/* The bank's amount replaces an estimate or a typing error. `other` becomes the one that is displaced. */
static KassaAmount
choose_amount (const Combination *self, const KassaSide *mine, const KassaSide *theirs, KassaAmount *other)
{
  KassaBooking base = kassa_booking_view (self->member.original);
  int index = kassa_booking_find_side (&base, theirs->account);
  KassaAmount chosen = mine->amount;

  if (!self->is_late)
    chosen = theirs->lines && (!mine->lines || theirs->bank_date > mine->bank_date) ? theirs->amount
                                                                                    : mine->amount;
  else if (index >= 0 && base.sides[index].amount == mine->amount)
    chosen = theirs->amount;
  *other =
      self->is_late && index >= 0 && base.sides[index].amount != theirs->amount ? theirs->amount : chosen;
  return chosen;
}

static void
combine_plain_money (Combination *self)
{
  JsonObject *money = kassa_json_merge (get_money (self->target.fields), NULL);
  g_autoptr (JsonObject) other = kassa_json_merge (money, NULL);
  KassaAmount other_amount;
  KassaAmount amount =
      choose_amount (self, &self->target.view.sides[0], &self->member.view.sides[0], &other_amount);
  gboolean conflicts = combine_categories (self, money, other);

  conflicts |= combine_shares (self, money, other) || other_amount != amount;
  kassa_money_set_amount (money, amount);
  kassa_money_set_amount (other, other_amount);
  KASSA_SET (self->result.changes, booking, money, money);
  if (conflicts)
    KASSA_SET (self->result.displaced, booking, money, g_steal_pointer (&other));
}

static const char *
get_stored_account (const JoinInput *input, int index)
{
  return kassa_booking_view (input->record->fields).sides[index].account;
}

static gboolean
takes_category (KassaDb *db, JsonObject *money)
{
  KassaTransferTerms terms = { 0 };

  kassa_accounts_get_transfer_terms (db, KASSA_GET (money, money, account),
                                     KASSA_GET (money, money, to_account), &terms);
  return terms.takes_category;
}

/* Whether a transfer with `kept_category` cannot hold what a person has entered on `plain`. */
static gboolean
loses_entered_money (const Combination *self, const JoinInput *plain, gboolean is_late,
                     const char *kept_category)
{
  gboolean loses_category =
      plain->view.splits
      || (is_late && plain->view.category && g_strcmp0 (plain->view.category, kept_category) != 0);

  return (loses_category && has_entered_category (plain, is_late))
         || (plain->view.shares && has_entered_shares (self->db, plain, is_late));
}

static void
displace_plain_money (Combination *self, const JoinInput *plain, gboolean is_late, const char *kept_category)
{
  if (loses_entered_money (self, plain, is_late, kept_category))
    kassa_json_set (self->result.displaced, KASSA_KEY (booking, money),
                    KASSA_GET_NODE (plain->fields, booking, money));
}

/* The bank's amount replaces an estimate. In one currency, it does so on both sides. */
static void
take_bank_amounts (const JoinInput *transfer, const JoinInput *other, JsonObject *money)
{
  static const char *const names[] = { "amount", "to_amount" };
  gboolean is_one_currency = transfer->view.sides[0].amount == -transfer->view.sides[1].amount;

  for (int i = 0; i < other->view.n_sides; i++)
    {
      const KassaSide *line = &other->view.sides[i];
      int index = kassa_booking_find_side (&transfer->view, line->account);

      if (!line->lines || index < 0 || transfer->view.sides[index].lines)
        continue;
      json_object_set_int_member (money, names[index], line->amount);
      if (is_one_currency && !transfer->view.sides[!index].lines)
        json_object_set_int_member (money, names[!index], -line->amount);
    }
}

static void
combine_transfer_money (Combination *self)
{
  const JoinInput *target = &self->target, *member = &self->member;
  const JoinInput *transfer = target->view.is_transfer ? target : member->view.is_transfer ? member : NULL;
  JsonObject *money =
      transfer ? kassa_json_merge (get_money (transfer->record->fields), NULL) : json_object_new ();
  const char *category = target->view.category ? target->view.category : member->view.category;

  KASSA_SET (self->result.changes, booking, money, money);
  if (transfer && !self->is_late)
    take_bank_amounts (transfer, transfer == target ? member : target, money);
  for (int i = 0; !transfer && i < 2; i++)
    {
      const JoinInput *input = (target->view.sides[0].amount > 0) == i ? target : member;

      kassa_json_set_string (money, i == 0 ? "account" : "to_account", get_stored_account (input, 0));
      json_object_set_int_member (money, i == 0 ? "amount" : "to_amount", input->view.sides[0].amount);
    }
  if (category && takes_category (self->db, money))
    KASSA_SET (money, money, category, category);
  if (!target->view.is_transfer)
    displace_plain_money (self, target, FALSE, KASSA_GET (money, money, category));
  if (!member->view.is_transfer)
    displace_plain_money (self, member, self->is_late, KASSA_GET (money, money, category));

  /* A late correction of the amount has to reach both sides. */
  KassaBooking base = kassa_booking_view (member->original);
  KassaAmount amount = member->view.sides[0].amount;
  if (!self->is_late || base.is_transfer != member->view.is_transfer
      || ABS (base.sides[0].amount) == ABS (amount))
    return;

  JsonObject *corrected = kassa_json_merge (money, NULL);
  gboolean is_one_currency = KASSA_GET (money, money, amount) == -KASSA_GET (money, money, to_amount);
  if (is_one_currency || amount < 0)
    KASSA_SET (corrected, money, amount, -ABS (amount));
  if (is_one_currency || amount > 0)
    KASSA_SET (corrected, money, to_amount, ABS (amount));
  KASSA_SET (self->result.displaced, booking, money, corrected);
}

static gboolean
is_entered (const JoinInput *input, const char *name)
{
  return !kassa_json_equal (kassa_json_get (input->fields, name), kassa_json_get (input->original, name));
}

static void
set_side_amount (JsonObject *money, int index, KassaAmount amount)
{
  if (index == 0)
    kassa_money_set_amount (money, amount);
  else
    kassa_money_set_part_side_amount (money, index, amount);
}

/* The target is a split with transfer parts. The member is a transfer, or a booking in a part's account. */
static void
combine_split_money (Combination *self)
{
  const JoinInput *target = &self->target, *member = &self->member;
  JsonObject *money = kassa_json_merge (get_money (target->record->fields), NULL);
  JsonObject *other = NULL;

  KASSA_SET (self->result.changes, booking, money, money);
  for (int i = 0; i <= member->view.is_transfer; i++)
    {
      const KassaSide *side = &member->view.sides[i];
      int index = kassa_booking_find_side (&target->view, side->account);
      KassaAmount other_amount;

      if (index < 0 || (member->view.is_transfer && (self->is_late || !side->lines)))
        continue;

      KassaAmount amount = choose_amount (self, &target->view.sides[index], side, &other_amount);
      set_side_amount (money, index, amount);
      if (other_amount != amount)
        set_side_amount (other = kassa_json_merge (money, NULL), index, other_amount);
    }

  /* The alternative to a part's transfer is a plain part, next to which the member counts again. */
  int index =
      member->view.is_transfer ? -1 : kassa_booking_find_side (&target->view, member->view.sides[0].account);
  if (!other && index > 0
      && loses_entered_money (self, member, self->is_late, target->view.sides[index].category))
    {
      g_autoptr (JsonObject) changes =
          kassa_booking_keep_sides (target->record->fields, ~KASSA_SIDE_BIT (index));

      other = json_object_ref (get_money (changes));
    }
  else if (member->view.is_transfer && self->is_late && is_entered (member, KASSA_KEY (booking, money)))
    other = json_object_ref (get_money (member->fields));
  if (other)
    KASSA_SET (self->result.displaced, booking, money, other);
  self->result.is_part = TRUE;
}

/* A typed booking that was made after a typed balance moves it even once it has its statement line. */
static const char *
combine_marks (const Combination *self, const KassaSide *mine, const KassaSide *theirs)
{
  if (kassa_balance_has_held_amount (self->db, mine->after, self->target.record->id.text))
    return mine->after;
  if (kassa_balance_has_held_amount (self->db, theirs->after, self->member.record->id.text))
    return theirs->after;
  if (g_strcmp0 (mine->after, theirs->after) == 0)
    return mine->after;
  if (KASSA_GET_NODE (self->member.fields, booking, adjustment))
    return theirs->after ? theirs->after : mine->after;

  gboolean target_is_line = kassa_booking_is_imported (&self->target.view, self->target.record->id.text);
  gboolean member_is_line = kassa_booking_is_imported (&self->member.view, self->member.record->id.text);
  const KassaSide *typed = target_is_line == member_is_line ? NULL : target_is_line ? theirs : mine;
  g_autoptr (KassaRecord) balance =
      typed ? kassa_record_load (self->db, KASSA_RECORD_BALANCE, typed->after) : NULL;

  if (!typed)
    return target_is_line && !mine->lines ? theirs->after : NULL;
  return balance && g_strcmp0 (KASSA_GET (balance->fields, balance, source), "typed") == 0
             ? typed->after
             : (typed == mine ? theirs : mine)->after;
}

static void
combine_sides (Combination *self)
{
  g_autoptr (JsonObject) resolved =
      kassa_aliases_resolve_fields (self->db, KASSA_RECORD_BOOKING, self->result.changes);
  KassaBooking result = kassa_booking_view (resolved);
  KassaDate first_date = 0;

  for (int i = 0; i < result.n_sides; i++)
    {
      int mine = kassa_booking_find_side (&self->target.view, result.sides[i].account);
      int theirs = kassa_booking_find_side (&self->member.view, result.sides[i].account);
      const KassaSide *other = theirs >= 0 ? &self->member.view.sides[theirs] : &(KassaSide){ 0 };
      KassaSide side = mine >= 0 ? self->target.view.sides[mine] : *other;
      g_autoptr (JsonArray) lines = kassa_json_array_union (side.lines, other->lines);

      if (mine >= 0 && theirs >= 0 && !self->is_late)
        {
          /* The date of a side that no statement and no person gave is a guess. */
          if (!side.lines && other->lines
              && kassa_booking_is_imported (&self->target.view, self->target.record->id.text)
              && self->target.view.sides[mine == 0].lines)
            side.date = other->date;
          side.after = combine_marks (self, &side, other);
          side.included &= other->included;
        }
      else if (mine >= 0 && other->reconciled && !side.reconciled)
        side.after = combine_marks (self, &side, other);
      side.bank_date = side.lines ? side.bank_date : other->bank_date;
      side.bank_id = side.bank_id ? side.bank_id : other->bank_id;
      side.lines = lines;
      side.cleared |= other->cleared;
      side.reconciled |= other->reconciled;
      first_date = i == 0 ? side.date : first_date;
      kassa_booking_set_side (self->result.changes, i, &side);
      if (i > 0 && side.date == first_date)
        kassa_json_set_date (self->result.changes, kassa_side_fields[i].date, 0);
    }
  for (int i = result.n_sides; i < self->target.view.n_sides; i++)
    kassa_booking_set_side (self->result.changes, i, NULL);
}

/* FALSE if both have entered different values, which leaves the target's. */
static gboolean
combine_field (Combination *self, const char *name)
{
  JsonNode *mine = kassa_json_get (self->target.fields, name),
           *theirs = kassa_json_get (self->member.fields, name);
  gboolean member_entered = is_entered (&self->member, name);
  gboolean target_entered =
      mine && is_entered (&self->target, name)
      && !(self->is_late && kassa_json_equal (mine, kassa_json_get (self->member.original, name)));

  if (kassa_json_equal (mine, theirs) || (self->is_late && !member_entered))
    return TRUE;
  if (!target_entered && (member_entered || !mine))
    kassa_json_set (self->result.changes, name, theirs);
  return !(target_entered && member_entered && theirs);
}

static void
append_text (Combination *self, const char *name)
{
  const char *mine = kassa_json_get_string (self->target.fields, name);
  const char *theirs = kassa_json_get_string (self->member.fields, name);
  g_autofree char *both = mine && theirs ? g_strconcat (mine, "\n", theirs, NULL) : g_strdup (theirs);

  if (!theirs || (mine && strstr (mine, theirs)))
    return;
  if (g_utf8_strlen (both, -1) <= KASSA_MAX_TEXT_LENGTH)
    kassa_json_set_string (self->result.changes, name, both);
  else if (g_str_equal (name, "note"))
    kassa_json_set_string (self->result.displaced, name, theirs);
}

static void
combine_other_fields (Combination *self)
{
  const KassaBooking *target = &self->target.view, *member = &self->member.view;
  JsonObject *changes = self->result.changes;
  KassaBooking base = kassa_booking_view (self->is_late ? self->member.original : NULL);
  g_autoptr (JsonArray) removed_tags = kassa_json_array_difference (base.tags, member->tags);
  g_autoptr (JsonArray) added_tags = kassa_json_array_difference (member->tags, base.tags);
  g_autoptr (JsonArray) kept_tags = kassa_json_array_difference (target->tags, removed_tags);
  gboolean keeps_no_payee =
      (target->is_transfer || self->result.is_part) && !target->payee && !is_entered (&self->member, "payee");

  if (!keeps_no_payee && !combine_field (self, "payee"))
    KASSA_SET (self->result.displaced, booking, payee, member->payee);
  /* A statement's purpose is in its text, and is no note on a typed or scheduled booking. */
  if ((kassa_booking_is_imported (target, self->target.record->id.text) || is_entered (&self->member, "note")
       || !kassa_booking_is_imported (member, self->member.record->id.text))
      && !combine_field (self, "note"))
    append_text (self, "note");
  /* The date of an imported transfer changes when its other line comes, which is no person's edit. */
  if (self->is_late && member->is_transfer == target->is_transfer && !self->result.is_part
      && !(member->is_transfer && kassa_booking_is_imported (member, self->member.record->id.text))
      && !combine_field (self, "date"))
    kassa_json_set (self->result.displaced, KASSA_KEY (booking, date),
                    KASSA_GET_NODE (self->member.fields, booking, date));
  KASSA_SET (changes, booking, tags, kassa_json_array_union (kept_tags, added_tags));
  KASSA_SET (changes, booking, occurrences,
             kassa_json_array_union (target->occurrences, member->occurrences));

  /* The second text is that of a transfer's other bank. */
  int index = kassa_booking_find_side (target, member->sides[0].account);
  if (!target->bank_text
      || (!self->is_late && (index < 0 || member->is_transfer || !target->sides[index].lines)))
    append_text (self, "bank_text");
  if (KASSA_GET_NODE (self->target.fields, booking, adjustment)
      && !KASSA_GET_NODE (self->member.fields, booking, adjustment))
    KASSA_UNSET (changes, booking, adjustment);
}

KassaJoinResult
kassa_join_combine (KassaDb *db, const KassaRecord *target, const KassaRecord *member)
{
  JsonObject *snapshot =
      kassa_json_get_object (KASSA_GET (member->fields, booking, joined), KASSA_KEY (joined, base));
  Combination self = { db,
                       input_new (db, target, NULL),
                       input_new (db, member, snapshot),
                       snapshot != NULL,
                       { json_object_new (), json_object_new () } };

  if (!self.target.view.is_transfer && !self.member.view.is_transfer
      && kassa_booking_find_side (&self.target.view, self.member.view.sides[0].account) == 0)
    combine_plain_money (&self);
  else if (kassa_booking_has_transfer_parts (&self.target.view))
    combine_split_money (&self);
  else
    combine_transfer_money (&self);
  combine_sides (&self);
  combine_other_fields (&self);
  input_clear (&self.target);
  input_clear (&self.member);
  return self.result;
}
