#include "ui/import/kassa-import-layout.h"

#include "model/kassa-text.h"

#include <glib/gi18n.h>

#define MAX_SAMPLE_LINES 1000
#define MAX_EXCERPT_LENGTH 40
#define QUESTION_KEY "kassa-question"
#define ANSWER_KEY "kassa-answer"

typedef struct
{
  char *title, *sample;
  KassaColumnRole role;
  AdwComboRow *row;
} Column;

/* The rows inside `details` are slow to build, so they are NULL until it is first expanded. */
struct _KassaImportLayout
{
  AdwBin parent_instance;

  AdwPreferencesGroup *question_group;
  GtkListBox *choices;
  KassaQuestion question;
  GtkListBox *list;
  AdwExpanderRow *details;
  GtkWidget *confirm_row;
  AdwComboRow *sheet_row;
  GtkStringList *sheet_names;                   /* after “All Sheets” */
  AdwComboRow *answers[KASSA_QUESTION_COLUMNS]; /* by question */
  guint answer_indexes[KASSA_QUESTION_COLUMNS];
  guint visible_questions; /* bit 1 << KassaQuestion for each */
  GArray *columns;         /* Column */
  gboolean columns_corrected;
  gboolean showing;
};

G_DEFINE_FINAL_TYPE (KassaImportLayout, kassa_import_layout, ADW_TYPE_BIN)

static guint changed_signal;

static void
on_answered (KassaImportLayout *self)
{
  if (!self->showing)
    g_signal_emit (self, changed_signal, 0);
}

static void
on_answer_selected (KassaImportLayout *self, GParamSpec *pspec, AdwComboRow *row)
{
  if (self->showing)
    return;
  self->answer_indexes[GPOINTER_TO_INT (g_object_get_data (G_OBJECT (row), QUESTION_KEY))] =
      adw_combo_row_get_selected (row);
  on_answered (self);
}

static Column *
get_column (KassaImportLayout *self, guint index)
{
  return &g_array_index (self->columns, Column, index);
}

static void
on_column_chosen (KassaImportLayout *self)
{
  if (self->showing)
    return;
  for (guint i = 0; i < self->columns->len; i++)
    if (get_column (self, i)->row)
      get_column (self, i)->role = adw_combo_row_get_selected (get_column (self, i)->row);
  self->columns_corrected = TRUE;
  on_answered (self);
}

static void update_rows (KassaImportLayout *self);

/* Another sheet has other columns, and needs answers of its own. */
static void
on_sheet_chosen (KassaImportLayout *self)
{
  if (self->showing)
    return;
  self->showing = TRUE;
  for (guint i = 0; i < self->columns->len; i++)
    if (get_column (self, i)->row)
      adw_expander_row_remove (self->details, GTK_WIDGET (get_column (self, i)->row));
  g_array_set_size (self->columns, 0);
  memset (self->answer_indexes, 0, sizeof self->answer_indexes);
  self->columns_corrected = FALSE;
  update_rows (self);
  on_answered (self);
}

static void
add_sheet_row (KassaImportLayout *self)
{
  g_autoptr (GtkStringList) model = gtk_string_list_new ((const char *[]){ _ ("All Sheets"), NULL });

  self->sheet_names = model;
  self->sheet_row =
      g_object_new (ADW_TYPE_COMBO_ROW, "title", _ ("Sheet"), "model", model, "visible", FALSE, NULL);
  g_signal_connect_swapped (self->sheet_row, "notify::selected", G_CALLBACK (on_sheet_chosen), self);
  gtk_list_box_append (self->list, GTK_WIDGET (self->sheet_row));
}

/* The text encoding, and what becomes of categories and of doubtful rows, are in view where they apply. */
static void
add_answer_row (KassaImportLayout *self, KassaQuestion question)
{
  const KassaQuestionInfo *info = kassa_question_get_info (question);
  g_autoptr (GtkStringList) model = gtk_string_list_new ((const char *[]){ _ ("Automatic"), NULL });

  for (int i = 0; info->choices[i].name; i++)
    gtk_string_list_append (model, _ (info->choices[i].label));
  self->answers[question] = g_object_new (ADW_TYPE_COMBO_ROW, "title", _ (info->title), "model", model, NULL);
  g_object_set_data (G_OBJECT (self->answers[question]), QUESTION_KEY, GINT_TO_POINTER (question));
  g_signal_connect_swapped (self->answers[question], "notify::selected", G_CALLBACK (on_answer_selected),
                            self);
  if (question >= KASSA_QUESTION_ENCODING)
    gtk_list_box_append (self->list, GTK_WIDGET (self->answers[question]));
  else
    adw_expander_row_add_row (self->details, GTK_WIDGET (self->answers[question]));
}

/* An ellipsized label would do, but GTK warns about one whose text is narrower than the ellipsis. */
static char *
dup_excerpt (const char *text)
{
  g_autofree char *line = kassa_text_collapse_spaces (text);

  return g_utf8_truncate_middle (line, MAX_EXCERPT_LENGTH);
}

static void
append_column (KassaImportLayout *self, const KassaColumn *source)
{
  g_autofree char *numbered = g_strdup_printf (_ ("Column %u"), self->columns->len + 1);
  Column column = { dup_excerpt (*source->title != '\0' ? source->title : numbered),
                    dup_excerpt (source->sample) };

  g_array_append_val (self->columns, column);
}

static void
clear_column (gpointer column)
{
  g_free (((Column *) column)->title);
  g_free (((Column *) column)->sample);
}

static void
add_column_row (KassaImportLayout *self, Column *column)
{
  g_autoptr (GtkStringList) model = gtk_string_list_new (NULL);
  AdwComboRow *row = g_object_new (ADW_TYPE_COMBO_ROW, "use-markup", FALSE, NULL);

  for (KassaColumnRole role = 0; role < KASSA_N_COLUMN_ROLES; role++)
    gtk_string_list_append (model, kassa_column_role_get_label (role));
  g_object_set (row, "title", column->title, "subtitle", column->sample, "model", model, NULL);
  g_signal_connect_swapped (row, "notify::selected", G_CALLBACK (on_column_chosen), self);
  adw_expander_row_add_row (self->details, GTK_WIDGET (row));
  column->row = row;
}

static void
update_rows (KassaImportLayout *self)
{
  gboolean is_expanded = adw_expander_row_get_expanded (self->details);

  self->showing = TRUE;
  KASSA_FOREACH_CHOICE_QUESTION (question)
    {
      if (!self->answers[question] && (is_expanded || question >= KASSA_QUESTION_ENCODING))
        add_answer_row (self, question);
      if (!self->answers[question])
        continue;
      adw_combo_row_set_selected (self->answers[question], self->answer_indexes[question]);
      gtk_widget_set_visible (GTK_WIDGET (self->answers[question]),
                              (self->visible_questions & 1u << question) != 0);
    }
  for (guint i = 0; i < self->columns->len; i++)
    {
      Column *column = get_column (self, i);

      if (!column->row && is_expanded)
        add_column_row (self, column);
      if (column->row)
        adw_combo_row_set_selected (column->row, column->role);
    }
  self->showing = FALSE;
}

static void
kassa_import_layout_finalize (GObject *object)
{
  g_array_unref (KASSA_IMPORT_LAYOUT (object)->columns);

  G_OBJECT_CLASS (kassa_import_layout_parent_class)->finalize (object);
}

static void
kassa_import_layout_class_init (KassaImportLayoutClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = kassa_import_layout_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
on_choice_activated (KassaImportLayout *self, GtkListBoxRow *row)
{
  self->answer_indexes[self->question] = GPOINTER_TO_INT (g_object_get_data (G_OBJECT (row), ANSWER_KEY));
  update_rows (self);
  on_answered (self);
}

static GtkListBox *
boxed_list_new (void)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  return GTK_LIST_BOX (list);
}

static void
kassa_import_layout_init (KassaImportLayout *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 18);

  self->columns = g_array_new (FALSE, FALSE, sizeof (Column));
  g_array_set_clear_func (self->columns, clear_column);
  self->question_group = ADW_PREFERENCES_GROUP (adw_preferences_group_new ());
  self->choices = boxed_list_new ();
  self->list = boxed_list_new ();
  self->details =
      g_object_new (ADW_TYPE_EXPANDER_ROW, "title", _ ("Columns and Formats"), "use-markup", FALSE, NULL);
  self->confirm_row = g_object_new (ADW_TYPE_BUTTON_ROW, "title", _ ("Use These Columns"), NULL);
  g_signal_connect_swapped (self->choices, "row-activated", G_CALLBACK (on_choice_activated), self);
  g_signal_connect_swapped (self->confirm_row, "activated", G_CALLBACK (on_column_chosen), self);
  adw_preferences_group_add (self->question_group, GTK_WIDGET (self->choices));
  add_sheet_row (self);
  update_rows (self);
  g_signal_connect_swapped (self->details, "notify::expanded", G_CALLBACK (update_rows), self);
  gtk_list_box_append (self->list, self->confirm_row);
  gtk_list_box_append (self->list, GTK_WIDGET (self->details));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->question_group));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->list));
  adw_bin_set_child (ADW_BIN (self), box);
}

/* A choice with which the file cannot be read has no examples, and is not offered. */
static void
show_question (KassaImportLayout *self, const KassaReading *reading)
{
  self->question = reading->report.question;
  gtk_list_box_remove_all (self->choices);

  gboolean has_choices = self->question != KASSA_QUESTION_NONE && self->question != KASSA_QUESTION_COLUMNS;
  gboolean has_examples = reading->examples[0] || reading->examples[1] || reading->examples[2];

  gtk_widget_set_visible (GTK_WIDGET (self->question_group), has_choices);
  gtk_widget_set_visible (self->confirm_row,
                          self->question == KASSA_QUESTION_COLUMNS && !self->columns_corrected);
  if (self->question == KASSA_QUESTION_COLUMNS)
    adw_expander_row_set_expanded (self->details, TRUE);
  if (!has_choices)
    return;

  const KassaQuestionInfo *info = kassa_question_get_info (self->question);
  adw_preferences_group_set_title (self->question_group, _ ("Which Reading Is Right?"));
  for (int i = 0; info->choices[i].name; i++)
    {
      if (has_examples && !reading->examples[i])
        continue;

      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, NULL);
      g_object_set (row, "title", _ (info->choices[i].label), "subtitle",
                    reading->examples[i] ? reading->examples[i] : "", NULL);
      g_object_set_data (G_OBJECT (row), ANSWER_KEY, GINT_TO_POINTER (i + 1));
      adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                                 g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                               "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
      gtk_list_box_append (self->choices, row);
    }
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->choices, 0)));
}

/* The first payee that depends on the text encoding, or NULL. */
static const char *
find_non_ascii_payee (const KassaStatement *statement)
{
  for (guint i = 0; statement && i < statement->accounts->len; i++)
    {
      GArray *lines = ((KassaStatementAccount *) statement->accounts->pdata[i])->lines;

      for (guint j = 0; j < MIN (lines->len, MAX_SAMPLE_LINES); j++)
        {
          const char *payee = g_array_index (lines, KassaStatementLine, j).payee;

          if (payee && !g_str_is_ascii (payee))
            return payee;
        }
    }
  return NULL;
}

static void
show_encoding_sample (KassaImportLayout *self, const KassaReading *reading)
{
  const char *payee = find_non_ascii_payee (reading->statement);
  g_autofree char *excerpt = payee ? dup_excerpt (payee) : NULL;
  g_autofree char *subtitle =
      payee ? g_strdup_printf (_ ("Change it if “%s” has wrong letters"), excerpt) : NULL;

  g_object_set (self->answers[KASSA_QUESTION_ENCODING], "use-markup", FALSE, "subtitle",
                payee ? subtitle : "", NULL);
  if (reading->statement && !payee && !reading->options.encoding)
    self->visible_questions &= ~(1u << KASSA_QUESTION_ENCODING);
}

void
kassa_import_layout_show_reading (KassaImportLayout *self, const KassaReading *reading)
{
  const KassaReadReport *report = &reading->report;

  self->showing = TRUE;
  if (report->sheets && g_strv_length (report->sheets) > 1
      && !gtk_widget_get_visible (GTK_WIDGET (self->sheet_row)))
    {
      gtk_string_list_splice (self->sheet_names, 1, 0, (const char *const *) report->sheets);
      gtk_widget_set_visible (GTK_WIDGET (self->sheet_row), TRUE);
    }
  for (guint i = 0; report->columns && i < report->columns->len; i++)
    {
      const KassaColumn *column = &g_array_index (report->columns, KassaColumn, i);

      if (i == self->columns->len)
        append_column (self, column);
      get_column (self, i)->role = column->role;
    }
  self->visible_questions = 0;
  KASSA_FOREACH_CHOICE_QUESTION (question)
    {
      gboolean is_visible = question > KASSA_QUESTION_UNSIGNED
                                ? (report->relevant_questions & 1u << question) != 0
                                : question != KASSA_QUESTION_UNSIGNED || self->columns->len > 0;

      self->answer_indexes[question] = kassa_read_options_get_answer (&reading->options, question);
      self->visible_questions |= is_visible ? 1u << question : 0;
    }
  self->columns_corrected = reading->options.roles != NULL;
  show_encoding_sample (self, reading);
  update_rows (self);

  adw_expander_row_set_subtitle (self->details, report->profile ? report->profile : "");
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->answers[KASSA_QUESTION_CATEGORIES]),
                               !reading->statement ? ""
                               : reading->statement->keeps_categories
                                   ? _ ("Created where the book lacks them")
                                   : _ ("Used only where the book has them"));
  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->answers[KASSA_QUESTION_UNKNOWN_STATES]),
                               reading->options.unknown_states ? ""
                                                               : _ ("Booked, and Review asks about each"));
  gtk_widget_set_visible (GTK_WIDGET (self), report->layout || report->question
                                                 || gtk_widget_get_visible (GTK_WIDGET (self->sheet_row))
                                                 || gtk_widget_get_visible (GTK_WIDGET (self)));
  show_question (self, reading);
}

KassaReadOptions
kassa_import_layout_get_options (KassaImportLayout *self)
{
  KassaReadOptions options = { .roles = self->columns_corrected
                                            ? g_array_new (FALSE, FALSE, sizeof (KassaColumnRole))
                                            : NULL };
  guint sheet_index = adw_combo_row_get_selected (self->sheet_row);

  /* The reading's thread may outlive the list. */
  options.sheet =
      sheet_index > 0 ? g_intern_string (gtk_string_list_get_string (self->sheet_names, sheet_index)) : NULL;
  KASSA_FOREACH_CHOICE_QUESTION (question)
    kassa_read_options_set_answer (&options, question, self->answer_indexes[question]);
  for (guint i = 0; options.roles && i < self->columns->len; i++)
    g_array_append_val (options.roles, get_column (self, i)->role);
  return options;
}
