#include "ui/import/kassa-import-preview.h"

#include "ui/widgets/kassa-dates.h"
#include "ui/widgets/kassa-rows.h"

#include <glib/gi18n.h>

#define MAX_ROWS 30
#define MAX_ROWS_TO_EXPAND 8
#define MAX_TRANSFER_ROWS 200

/* Users' text must be set after markup is turned off. */
static GtkWidget *
row_new (GType type, const char *title, const char *subtitle, int n_lines)
{
  GtkWidget *row =
      g_object_new (type, "use-markup", FALSE, "title-lines", n_lines, "subtitle-lines", n_lines, NULL);

  g_object_set (row, "title", title, "subtitle", subtitle ? subtitle : "", NULL);
  return row;
}

static AdwExpanderRow *
add_group (GtkListBox *list, const char *title, guint count)
{
  g_autofree char *subtitle = g_strdup_printf (ngettext ("%u line", "%u lines", count), count);
  GtkWidget *group = row_new (ADW_TYPE_EXPANDER_ROW, title, subtitle, 0);

  gtk_list_box_append (list, group);
  return ADW_EXPANDER_ROW (group);
}

static void
add_remainder (AdwExpanderRow *group, guint count, guint n_shown)
{
  if (count <= n_shown)
    return;

  g_autofree char *title =
      g_strdup_printf (ngettext ("And %u more", "And %u more", count - n_shown), count - n_shown);
  adw_expander_row_add_row (group, row_new (ADW_TYPE_ACTION_ROW, title, NULL, 1));
}

static GtkWidget *
line_row_new (const KassaImportLine *line, const char *detail)
{
  const KassaStatementLine *source = line->source;
  g_autofree char *day =
      kassa_day_format (source->purchase_date ? source->purchase_date : source->date, FALSE);
  g_autofree char *subtitle = g_strjoin (" · ", day, detail, NULL);
  GtkWidget *row = row_new (ADW_TYPE_ACTION_ROW,
                            line->payee     ? line->payee
                            : line->partner ? _ ("Transfer")
                                            : _ ("No Payee"),
                            subtitle, 1);
  GtkWidget *amount = gtk_label_new (NULL);

  kassa_label_show_amount (GTK_LABEL (amount), line->amount, line->account->currency);
  gtk_widget_add_css_class (amount, "numeric");
  kassa_set_css_class (amount, "success", line->amount > 0);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), amount);
  return row;
}

static void
add_outcome (GtkListBox *list, const KassaImport *import, KassaOutcome outcome)
{
  guint count = import->counts[outcome], n_shown = 0;
  AdwExpanderRow *group = add_group (list, kassa_outcome_describe (outcome), count);

  for (guint i = 0; i < import->accounts->len; i++)
    {
      const KassaImportAccount *account = import->accounts->pdata[i];

      /* Newest first, like the book's lists. */
      for (guint j = account->source->lines->len; j-- > 0 && n_shown < MAX_ROWS;)
        if (account->lines[j].outcome == outcome)
          {
            adw_expander_row_add_row (
                group, line_row_new (&account->lines[j],
                                     account->lines[j].pair && !account->lines[j].pair->proven
                                         ? _ ("Possible duplicate; Review will ask")
                                     : import->accounts->len > 1 ? account->name
                                                                 : account->lines[j].source->note));
            n_shown++;
          }
    }
  add_remainder (group, count, MAX_ROWS);
  adw_expander_row_set_expanded (group, outcome == KASSA_OUTCOME_ADDED && count <= MAX_ROWS_TO_EXPAND);
}

static void
on_transfer_toggled (GtkCheckButton *check, GHashTable *declined)
{
  const char *line = g_object_get_data (G_OBJECT (check), "line");

  if (gtk_check_button_get_active (check))
    g_hash_table_remove (declined, line);
  else
    g_hash_table_add (declined, g_strdup (line));
}

static GtkWidget *
transfer_row_new (const KassaImportTransfer *transfer, GHashTable *declined)
{
  const KassaImportLine *line = transfer->line;
  /* Translators: %s is an account’s name. */
  g_autofree char *peer =
      g_strdup_printf (line->amount < 0 ? _ ("To %s") : _ ("From %s"), transfer->peer->name);
  /* Translators: %s is an account’s name. */
  g_autofree char *label = g_strdup_printf (_ ("Transfer with %s"), transfer->peer->name);
  GtkWidget *row = line_row_new (line, peer);
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "active", !g_hash_table_contains (declined, line->id.text),
                    "valign", GTK_ALIGN_CENTER, NULL);

  g_object_set_data_full (G_OBJECT (check), "line", g_strdup (line->id.text), g_free);
  g_signal_connect (check, "toggled", G_CALLBACK (on_transfer_toggled), declined);
  adw_action_row_add_prefix (ADW_ACTION_ROW (row), check);
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (row), check);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  return row;
}

static void
add_transfers (GtkListBox *list, GPtrArray *transfers, GHashTable *declined)
{
  AdwExpanderRow *group = ADW_EXPANDER_ROW (
      row_new (ADW_TYPE_EXPANDER_ROW, _ ("Transfers between your accounts"),
               _ ("Not counted as spending or income. Untick any that is no transfer."), 0));

  for (guint i = 0; i < MIN (transfers->len, MAX_TRANSFER_ROWS); i++)
    adw_expander_row_add_row (group, transfer_row_new (transfers->pdata[transfers->len - 1 - i], declined));
  add_remainder (group, transfers->len, MAX_TRANSFER_ROWS);
  adw_expander_row_set_expanded (group, transfers->len <= MAX_ROWS_TO_EXPAND);
  gtk_list_box_append (list, GTK_WIDGET (group));
}

static void
add_skipped (GtkListBox *list, GArray *skipped)
{
  AdwExpanderRow *group = add_group (list, _ ("Skipped"), skipped->len);

  for (guint i = 0; i < MIN (skipped->len, MAX_ROWS); i++)
    {
      const KassaSkippedRow *row = &g_array_index (skipped, KassaSkippedRow, i);
      g_autofree char *title =
          g_strdup_printf (_ ("Line %u: %s"), row->line, kassa_skip_describe (row->reason));

      adw_expander_row_add_row (group, row_new (ADW_TYPE_ACTION_ROW, title, row->text, 1));
    }
  add_remainder (group, skipped->len, MAX_ROWS);
}

void
kassa_import_preview_show_lines (GtkListBox *list, const KassaImport *import, GHashTable *declined)
{
  gboolean any = import->carried || import->statement->skipped->len > 0;

  gtk_list_box_remove_all (list);
  if (import->carried)
    gtk_list_box_append (list, row_new (ADW_TYPE_ACTION_ROW, _ ("Carried over"), import->carried, 0));
  if (import->transfers->len > 0)
    add_transfers (list, import->transfers, declined);
  for (KassaOutcome outcome = 0; outcome < KASSA_N_OUTCOMES; outcome++)
    if (import->counts[outcome] > 0)
      {
        add_outcome (list, import, outcome);
        any = TRUE;
      }
  if (import->statement->skipped->len > 0)
    add_skipped (list, import->statement->skipped);
  if (!any)
    gtk_list_box_append (list, row_new (ADW_TYPE_ACTION_ROW, _ ("The statement has no bookings"), NULL, 0));
}

void
kassa_import_preview_show_warnings (GtkListBox *list, const KassaImport *import)
{
  gtk_list_box_remove_all (list);
  gtk_widget_set_visible (GTK_WIDGET (list), import->warnings->len > 0);
  for (guint i = 0; i < import->warnings->len; i++)
    {
      GtkWidget *row = row_new (ADW_TYPE_ACTION_ROW, import->warnings->pdata[i], NULL, 0);
      GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic",
                                      "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

      gtk_widget_add_css_class (icon, "warning");
      adw_action_row_add_prefix (ADW_ACTION_ROW (row), icon);
      gtk_list_box_append (list, row);
    }
}
