#include "cli/kassa-cli-categories.h"

#include "model/kassa-error.h"
#include "store/book/kassa-names.h"
#include "store/book/kassa-settings.h"
#include "store/budget/kassa-budget-policies.h"
#include "store/budget/kassa-categories.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name, *income, *group, *icon, *color, *note, *after;
  const char *rollover, *goal, *goal_date, *goal_every, *refill, *follow_schedules, *priority, *from;
  KassaId saved;
} CategoryJob;

/* Selects or deselects `kind`. Deselecting leaves a target of another kind as it is. */
static void
select_target_kind (KassaTarget *target, KassaTargetKind kind, gboolean selected)
{
  if (selected || target->kind == kind)
    target->kind = selected ? kind : KASSA_TARGET_NONE;
}

static gboolean
parse_target (const CategoryJob *job, const KassaCurrency *currency, KassaTarget *target, GError **error)
{
  gboolean has_date_option = job->goal || job->goal_date || job->goal_every, follows_schedules = FALSE;
  const char *amount_text = job->goal ? job->goal : job->refill;
  KassaAmount amount = target->kind == KASSA_TARGET_BY_DATE ? target->amount : 0;
  int priority = (int) target->priority;

  if (has_date_option + (job->refill != NULL) + (job->follow_schedules != NULL) > 1)
    return kassa_fail (error, KASSA_ERROR_INVALID,
                       _ ("Give only one of --goal, --refill and --follow-schedules"));
  if ((amount_text && !kassa_amount_parse (amount_text, currency, &amount, error))
      || !kassa_cli_parse_date (job->goal_date, &target->date, error)
      || !kassa_cli_parse_number (job->goal_every, 0, KASSA_TARGET_MAX_MONTHS, &target->months, error)
      || !kassa_cli_parse_switch (job->follow_schedules, &follows_schedules, error)
      || !kassa_cli_parse_word (job->priority, kassa_priority_names, &priority, error))
    return FALSE;
  target->priority = priority;
  if (amount != 0)
    target->amount = amount;
  else if (has_date_option && !job->goal)
    return kassa_cli_require (NULL, "goal", error);
  if (has_date_option || job->refill)
    select_target_kind (target, job->refill ? KASSA_TARGET_REFILL : KASSA_TARGET_BY_DATE, amount != 0);
  else if (job->follow_schedules)
    select_target_kind (target, KASSA_TARGET_SCHEDULE, follows_schedules);
  return TRUE;
}

static gboolean
save_policy (KassaTransaction *transaction, const CategoryJob *job, GError **error)
{
  KassaDb *db = kassa_transaction_get_db (transaction);
  KassaDate from = 0;

  if (!kassa_cli_parse_date (job->from, &from, error))
    return FALSE;

  KassaBudgetPolicy current =
      kassa_budget_get_policy (db, job->saved.text, from ? from : kassa_date_today ());
  KassaBudgetPolicy entered = current;
  return kassa_cli_parse_switch (job->rollover, &entered.rollover, error)
         && parse_target (job, kassa_settings_get_currency (db), &entered.target, error)
         && ((entered.rollover == current.rollover && !(job->rollover && from))
             || kassa_budget_set_rollover (transaction, job->saved.text, from, entered.rollover, error))
         && (kassa_target_equal (&entered.target, &current.target)
             || kassa_budget_set_target (transaction, job->saved.text, from, &entered.target, error));
}

static gboolean
save_category (KassaTransaction *transaction, gpointer data, GError **error)
{
  CategoryJob *job = data;
  KassaDb *db = kassa_transaction_get_db (transaction);
  g_autoptr (KassaRecord) record = kassa_record_load (
      db, KASSA_RECORD_CATEGORY, kassa_names_find (db, KASSA_RECORD_CATEGORY, job->name).text);
  g_autoptr (KassaCategory) category = g_new0 (KassaCategory, 1);
  KassaId reference;

  if (record)
    kassa_category_init_from_record (category, record);
  else
    category->name = g_strdup (job->name);
  g_set_str (&category->group, job->group ? job->group : category->group);
  g_set_str (&category->icon, job->icon ? job->icon : category->icon);
  g_set_str (&category->color, job->color ? job->color : category->color);
  g_set_str (&category->note, job->note ? job->note : category->note);
  if (!kassa_cli_parse_switch (job->income, &category->income, error)
      || !kassa_category_save (transaction, category, error))
    return FALSE;
  job->saved = category->id;
  return save_policy (transaction, job, error)
         && (!job->after
             || (kassa_names_require (db, KASSA_RECORD_CATEGORY, job->after, &reference, error)
                 && kassa_categories_reorder (transaction, job->saved.text, reference.text, TRUE, FALSE,
                                              error)));
}

gboolean
kassa_cli_run_category (KassaCli *cli, GError **error)
{
  CategoryJob job = { NULL };
  const GOptionEntry options[] = {
    KASSA_OPTION ("income", &job.income, "yes|no", N_ ("Whether it is for income")),
    KASSA_OPTION ("group", &job.group, N_ ("NAME"), N_ ("Its group")),
    KASSA_OPTION ("icon", &job.icon, N_ ("WORD"), N_ ("Its icon, such as groceries")),
    KASSA_OPTION ("color", &job.color, N_ ("WORD"), N_ ("Its color, such as green")),
    KASSA_OPTION ("note", &job.note, N_ ("TEXT"), N_ ("Its note")),
    KASSA_OPTION ("after", &job.after, N_ ("NAME"),
                  N_ ("The category after which it is listed, in that one’s group")),
    KASSA_OPTION ("rollover", &job.rollover, "yes|no", N_ ("Whether what is left passes to the next period")),
    KASSA_OPTION ("goal", &job.goal, N_ ("AMOUNT"), N_ ("What to save up; 0 for no goal")),
    KASSA_OPTION ("goal-date", &job.goal_date, N_ ("DATE"), N_ ("By when")),
    KASSA_OPTION ("goal-every", &job.goal_every, N_ ("MONTHS"),
                  N_ ("After how many months the goal repeats; 0 for never")),
    KASSA_OPTION ("refill", &job.refill, N_ ("AMOUNT"),
                  N_ ("What each period is to start with; 0 for no refill")),
    KASSA_OPTION ("follow-schedules", &job.follow_schedules, "yes|no",
                  N_ ("Whether to save for its scheduled bills")),
    KASSA_OPTION ("priority", &job.priority, "high|normal|low", N_ ("When its target is funded")),
    KASSA_OPTION ("from", &job.from, N_ ("DATE"),
                  N_ ("From which period the target and rollover apply; the current one by default")),
    { NULL },
  };

  return kassa_cli_start (cli, options, error, &job.name, NULL)
         && kassa_book_write (cli->book, NULL, save_category, &job, error)
         && kassa_cli_print_id (cli, job.saved.text);
}
