#include "formats/banks/kassa-bank-entry.h"
#include "formats/common/kassa-payee.h"
#include "model/kassa-text.h"

#define SUBFIELD_LENGTH 27
#define LINE_LENGTH 65

static void
set_field (char **field, const char *start, gssize length)
{
  g_autofree char *text = start ? g_strndup (start, length < 0 ? strlen (start) : (gsize) length) : NULL;

  if (!*field && text && *g_strstrip (text) != '\0')
    *field = g_steal_pointer (&text);
}

/* The first of `keys` in `text`. They have `before` and `after` around them. */
static const char *
find_key (const char *text, const char *before, const char *const *keys, char after, const char **key)
{
  for (const char *end = strchr (text, after); end; end = strchr (end + 1, after))
    for (const char *const *candidate = keys; *candidate; candidate++)
      {
        gssize length = strlen (*candidate), margin = strlen (before);

        if (end - text >= length + margin && g_ascii_strncasecmp (end - length, *candidate, length) == 0
            && strncmp (end - length - margin, before, margin) == 0)
          {
            *key = *candidate;
            return end - length - margin;
          }
      }
  return NULL;
}

/* Key → what follows it up to the next, for the first of each. NULL if there is none. */
static GHashTable *
split_at_keys (const char *text, const char *before, const char *const *keys, char after)
{
  const char *key = NULL, *next = find_key (text, before, keys, after, &key);
  GHashTable *values = next ? g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free) : NULL;

  while (next)
    {
      const char *own = key, *value = next + strlen (before) + strlen (key) + 1;
      /* Two keys may share the slash between them. */
      next = find_key (value - strlen (before), before, keys, after, &key);

      char *copy = next ? g_strndup (value, MAX (next - value, 0)) : g_strdup (value);
      gsize length = strlen (copy);
      while (length > 0 && strchr ("/; ", copy[length - 1]))
        copy[--length] = '\0';
      if (length > 0 && !g_hash_table_contains (values, own))
        g_hash_table_insert (values, (char *) own, copy);
      else
        g_free (copy);
    }
  return values;
}

static void
take_value (char **field, GHashTable *values, const char *key)
{
  set_field (field, g_hash_table_lookup (values, key), -1);
}

/* SEPA puts its references before the purpose: "EREF+…MREF+…SVWZ+Rent". */
static void
parse_sepa_purpose (KassaNarrative *self, const char *text)
{
  static const char *const keys[] = { "EREF", "KREF", "MREF", "CRED", "DEBT", "COAM", "OAMT",
                                      "SVWZ", "ABWA", "ABWE", "IBAN", "BIC",  "PURP", NULL };
  g_autoptr (GHashTable) values = split_at_keys (text, "", keys, '+');

  if (values)
    {
      take_value (&self->purpose, values, "SVWZ");
      take_value (&self->name, values, "ABWA");
      take_value (&self->name, values, "ABWE");
      take_value (&self->number, values, "IBAN");
    }
  set_field (&self->purpose, text, -1);
}

/* "166?00GUTSCHRIFT?20Rent?32Name", with any mark in the place of the question mark. */
static gboolean
parse_numbered (KassaNarrative *self, const char *text)
{
  const char *p = text + strspn (text, "0123456789");
  char mark = *p;

  if (p - text > 4 || mark == '\0' || !strchr ("?~<>@^", mark) || strspn (p + 1, "0123456789") < 2)
    return FALSE;

  g_autoptr (GString) purpose = g_string_new (NULL);
  g_autoptr (GString) name = g_string_new (NULL);
  while (*p != '\0')
    {
      int code = (p[1] - '0') * 10 + p[2] - '0';
      const char *value = p + 3;

      p = value;
      while (*p != '\0' && !(*p == mark && g_ascii_isdigit (p[1]) && g_ascii_isdigit (p[2])))
        p++;

      GString *target = code == 32 || code == 33                       ? name
                        : code / 10 == 2 || (code >= 60 && code <= 65) ? purpose
                                                                       : NULL;
      if (target)
        g_string_append_len (target, value, p - value);
      /* A full subfield goes on in the next, in the middle of a word. */
      if (target && g_utf8_strlen (value, p - value) < SUBFIELD_LENGTH)
        g_string_append_c (target, ' ');
      if (code == 38)
        g_clear_pointer (&self->number, g_free);
      if (code == 0 || code == 31 || code == 38)
        set_field (code == 0 ? &self->type : &self->number, value, p - value);
    }
  set_field (&self->name, name->str, -1);
  parse_sepa_purpose (self, purpose->str);
  return TRUE;
}

/* SWIFT's code words: "/NAME/Bakery/REMI/Bread". */
static gboolean
parse_coded (KassaNarrative *self, const char *text)
{
  static const char *const keys[] = { "TRTP", "IBAN", "BBAN", "BIC",  "NAME", "REMI", "EREF", "MARF", "CSID",
                                      "CNTP", "BENM", "ORDP", "ADDR", "ISDT", "PREF", "RTRN", "PURP", "ULTC",
                                      "ULTD", "ULTB", "ACCW", "OCMT", "CHGS", "EXCH", "SVCL", "ID",   NULL };
  g_autoptr (GHashTable) values = *text == '/' ? split_at_keys (text, "/", keys, '/') : NULL;

  if (!values)
    return FALSE;

  const char *party = g_hash_table_lookup (values, "CNTP"), *purpose = g_hash_table_lookup (values, "REMI");
  /* Its number, bank, name and town. */
  g_auto (GStrv) parts = g_strsplit (party ? party : "", "/", 4);
  set_field (&self->number, parts[0], -1);
  set_field (&self->name, g_strv_length (parts) > 2 ? parts[2] : NULL, -1);
  take_value (&self->name, values, "NAME");
  take_value (&self->name, values, "BENM");
  take_value (&self->name, values, "ORDP");
  take_value (&self->number, values, "IBAN");
  take_value (&self->number, values, "BBAN");
  take_value (&self->type, values, "TRTP");
  set_field (&self->purpose,
             purpose && g_str_has_prefix (purpose, "USTD//") ? purpose + strlen ("USTD//") : purpose, -1);
  return self->name || self->purpose;
}

/* "SEPA OVERBOEKING IBAN: … NAAM: Bakery OMSCHRIJVING: Bread" */
static void
parse_labelled (KassaNarrative *self, const char *text)
{
  static const char *const keys[] = { "NAAM", "NAME", "OD",  "DLA",     "OMSCHRIJVING", "TYT.",      "IBAN",
                                      "BIC",  "TNR",  "REF", "KENMERK", "MACHTIGING",   "INCASSANT", NULL };
  g_autofree char *line = kassa_text_collapse_spaces (text);
  g_autoptr (GHashTable) values = split_at_keys (line, " ", keys, ':');

  for (int i = 0; values && i < 4; i++)
    take_value (&self->name, values, keys[i]);
  if (values && self->name)
    {
      take_value (&self->number, values, "IBAN");
      take_value (&self->purpose, values, "OMSCHRIJVING");
      take_value (&self->purpose, values, "TYT.");
    }
}

void
kassa_narrative_parse (KassaNarrative *self, const char *text)
{
  g_autoptr (GString) joined = g_string_new (NULL);
  g_autoptr (GString) free_text = g_string_new (NULL);
  g_autofree char *copy = g_strdup (text);
  char *rest = copy;

  /* Structured text breaks its lines anywhere, and free text where they are full. */
  for (char *line; (line = kassa_bank_next_line (&rest));)
    {
      g_string_append (free_text, line);
      if (g_utf8_strlen (line, -1) != LINE_LENGTH)
        g_string_append_c (free_text, '\n');
      /* One space at the end is between words, and more pad the line. */
      g_string_append (joined, g_str_has_suffix (line, "  ") ? g_strchomp (line) : line);
    }
  g_strchug (joined->str);
  if (parse_numbered (self, joined->str) || parse_coded (self, joined->str))
    return;
  parse_labelled (self, free_text->str);
  parse_sepa_purpose (self, free_text->str);
}

void
kassa_narrative_clear (KassaNarrative *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->number, g_free);
  g_clear_pointer (&self->purpose, g_free);
  g_clear_pointer (&self->type, g_free);
}

void
kassa_narrative_describe (const KassaNarrative *self, KassaStatement *statement, KassaStatementLine *line)
{
  g_autoptr (GString) text = g_string_new (self->name);
  g_autofree char *payee = self->name ? kassa_payee_clean_name (self->name) : NULL;
  const char *descriptions[] = { self->purpose, self->type };

  if (!payee && self->purpose && strstr (self->purpose, "/NAAM:"))
    payee = kassa_payee_find_after_label (strstr (self->purpose, "/NAAM:"));

  for (guint i = 0; i < G_N_ELEMENTS (descriptions); i++)
    {
      kassa_bank_append (text, descriptions[i]);
      if (descriptions[i] && (!payee || *payee == '\0'))
        {
          g_free (payee);
          payee = kassa_payee_from_description (descriptions[i]);
        }
    }
  kassa_bank_append (text, self->number);
  line->text = kassa_statement_store_trimmed (statement, text->str, KASSA_MAX_TEXT_LENGTH);
  line->payee = kassa_statement_keep (statement, payee, KASSA_MAX_NAME_LENGTH);
  line->payee_number = kassa_statement_keep (statement, self->number, KASSA_MAX_NAME_LENGTH);
  if (self->name)
    line->note = kassa_statement_store_trimmed (statement, self->purpose, KASSA_MAX_TEXT_LENGTH);
}
