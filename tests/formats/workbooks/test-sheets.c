#include "kassa-test-reading.h"

/* Which sheets of a workbook are booked, and to which accounts. In the inputs, "#" starts a sheet, and "#!" a
 * hidden one. */

#define HEADER "\nDate,Payee,Amount\n"
#define JANUARY "2025-01-03,Bakery,-4.50\n2025-01-10,Rent,-700\n2025-01-27,Salary,2000\n"
#define JANUARY_READ "20250103 -4.50 Bakery|20250110 -700.00 Rent|20250127 2000.00 Salary"
#define FEBRUARY "2025-02-03,Bakery,-5.50\n"
#define FEBRUARY_READ "20250203 -5.50 Bakery"
#define CARD "2025-01-05,Books,-12\n2025-01-20,Fuel,-60\n"
#define CARD_READ "20250105 -12.00 Books|20250120 -60.00 Fuel"
#define UNSIGNED "2025-01-05,Oak,12.00\n2025-01-20,Elm,60.00\n2025-01-21,Fir,1.00\n"
#define UNSIGNED_READ "20250105 -12.00 Oak|20250120 -60.00 Elm|20250121 -1.00 Fir"

static const Reading readings[] = {
  { "notes", "#Notes\nCall the bank\n#Giro" HEADER JANUARY "#Blank\n", JANUARY_READ "|warning" },
  { "hidden", "#!Draft" HEADER CARD "#Giro" HEADER JANUARY, JANUARY_READ "|warning" },
  { "pending", "#Pending" HEADER CARD "#Giro" HEADER JANUARY, JANUARY_READ "|warning" },
  { "summaries",
    "#Info\nLast payment,2025-01-27,2000.00\n#Days\nDate,Sum of Amount\n2025-01-03,-9.00\n#Giro" HEADER
        JANUARY,
    JANUARY_READ "|warning|warning" },
  { "months", "#Februar" HEADER FEBRUARY "#Januar" HEADER JANUARY "#März" HEADER,
    JANUARY_READ "|" FEBRUARY_READ },
  { "numbered-months", "#2025-01" HEADER JANUARY "#2025-02" HEADER FEBRUARY, JANUARY_READ "|" FEBRUARY_READ },
  { "pages", "#Page 1\nIBAN,DE02120300000000202051" HEADER JANUARY "#Page 2\n" FEBRUARY,
    "DE02120300000000202051|" JANUARY_READ "|" FEBRUARY_READ "|warning" },
  { "accounts", "#Giro" HEADER JANUARY "#Cash" HEADER FEBRUARY, "Giro|" JANUARY_READ "|Cash|" FEBRUARY_READ },
  { "numbered-accounts", "#Konto 1" HEADER JANUARY "#Konto 2" HEADER CARD,
    "Konto 1|" JANUARY_READ "|Konto 2|" CARD_READ },
  { "accounts-by-month", "#Giro Jan" HEADER JANUARY "#Visa Jan" HEADER CARD "#Giro Feb" HEADER FEBRUARY,
    "Giro|" JANUARY_READ "|" FEBRUARY_READ "|Visa|" CARD_READ },
  { "equal-lines-in-two-accounts",
    "#A\nIBAN,DE02120300000000202051" HEADER FEBRUARY "#B\nIBAN,DE02500105170137075030" HEADER FEBRUARY,
    "A|DE02120300000000202051|" FEBRUARY_READ "|B|DE02500105170137075030|" FEBRUARY_READ },
  { "transfer-sides", "#Giro" HEADER JANUARY "#Savings" HEADER "2025-01-10,Deposit,700.00\n",
    "Giro|" JANUARY_READ "|Savings|20250110 700.00 Deposit" },
  { "copy", "#Giro" HEADER JANUARY "#Backup" HEADER JANUARY, JANUARY_READ "|warning" },
  { "all-and-months", "#Jan" HEADER JANUARY "#Feb" HEADER FEBRUARY "#All" HEADER JANUARY FEBRUARY,
    JANUARY_READ "|" FEBRUARY_READ "|warning|warning" },
  { "pivot", "#Giro" HEADER JANUARY FEBRUARY FEBRUARY "#Pivot" HEADER JANUARY "2025-02-03,Bakery,-11.00\n",
    JANUARY_READ "|" FEBRUARY_READ "|" FEBRUARY_READ "|warning" },
  { "overlap", "#Jan" HEADER JANUARY "#Feb" HEADER "2025-01-27,Salary,2000\n" FEBRUARY,
    JANUARY_READ "|" FEBRUARY_READ "|skipped 2|warning" },
  { "income-and-expenses", "#Income" HEADER "2025-01-27,Larch,2000.00\n#Expenses" HEADER UNSIGNED,
    UNSIGNED_READ "|20250127 2000.00 Larch" },
  { "answer-for-all-months",
    "#Jan" HEADER UNSIGNED "#Feb" HEADER "2025-02-05,Oak,3.00\n",
    UNSIGNED_READ "|20250205 -3.00 Oak",
    { .unsigned_amounts = KASSA_UNSIGNED_OUT } },
  { "answer-for-one-account",
    "#Giro" HEADER JANUARY "#Cash" HEADER UNSIGNED,
    "Giro|" JANUARY_READ "|Cash|" UNSIGNED_READ,
    { .unsigned_amounts = KASSA_UNSIGNED_OUT } },
  { "signs-of-longest-month",
    "#Jan" HEADER UNSIGNED "2025-01-28,Payment thank you,-50\n#Feb" HEADER "2025-02-05,Oak,3.00\n",
    UNSIGNED_READ "|20250128 50.00 Payment thank you|20250205 -3.00 Oak|warning" },
  { "typed-date", "#Giro" HEADER "2025-03-02,Oak,-1\n2025-03-09,Elm,-2\n15/03/2025,Ash,-3\n",
    "20250302 -1.00 Oak|20250309 -2.00 Elm|20250315 -3.00 Ash" },
};

static const Refusal refusals[] = {
  { "error-in-one-sheet", "#Jan" HEADER JANUARY "#Feb" HEADER "\n2025-02-03,Bakery,x\n" FEBRUARY,
    "Sheet “Feb”: Line 3*" },
  { "question", "#Giro" HEADER JANUARY "#Cash" HEADER UNSIGNED, "Sheet “Cash”: *", KASSA_QUESTION_UNSIGNED },
  { "only-hidden", "#Notes\nNone\n#!Giro" HEADER JANUARY, "*hidden sheets*" },
  { "no-table", "#Notes\nNone\n", "*not a bank statement*" },
  { "swapped-dates", "#Giro" HEADER "2025-02-03,Oak,-1\n2025-09-03,Elm,-2\n15/03/2025,Ash,-3\n",
    "Line 4*swapped*" },
};

static char *
build_workbook (const char *input)
{
  g_auto (GStrv) sheets = g_strsplit (input + 1, "#", -1);
  GString *xml = g_string_new ("<Workbook>");

  for (GStrv sheet = sheets; *sheet; sheet++)
    {
      gboolean is_hidden = **sheet == '!';
      g_auto (GStrv) rows = g_strsplit (*sheet + is_hidden, "\n", -1);

      g_string_append_printf (xml, "<Worksheet Name='%s'>", rows[0]);
      for (GStrv row = rows + 1; *row; row++)
        {
          g_auto (GStrv) cells = g_strsplit (*row, ",", -1);
          g_autofree char *joined = g_strjoinv ("</Data></Cell><Cell><Data>", cells);

          g_string_append_printf (xml, "<Row><Cell><Data>%s</Data></Cell></Row>", joined);
        }
      g_string_append_printf (xml, "<Visible>%s</Visible></Worksheet>",
                              is_hidden ? "SheetHidden" : "SheetVisible");
    }
  return g_string_free_and_steal (g_string_append (xml, "</Workbook>"));
}

static void
test_conflicting_answers (void)
{
  g_autofree char *xml = build_workbook ("#Received" HEADER UNSIGNED "#Sent" HEADER
                                         "2025-01-06,Ash,3\n2025-01-07,Ash,4\n2025-01-08,Ash,5\n");
  g_autoptr (GBytes) bytes = g_bytes_new (xml, strlen (xml));
  g_auto (KassaReadReport) report = { 0 };
  g_autoptr (GError) error = NULL;

  g_assert_null (kassa_statement_read (bytes, &(KassaReadOptions){ .unsigned_amounts = KASSA_UNSIGNED_IN },
                                       &report, NULL, &error));
  g_assert_true (g_pattern_match_simple ("*“Received” and “Sent” need different answers*", error->message));
}

int
main (int argc, char **argv)
{
  g_autoptr (GPtrArray) workbooks = g_ptr_array_new_with_free_func (g_free);
  g_autofree Reading *built_readings = g_memdup2 (readings, sizeof readings);
  g_autofree Refusal *built_refusals = g_memdup2 (refusals, sizeof refusals);

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (readings); i++)
    {
      g_ptr_array_add (workbooks, build_workbook (readings[i].text));
      built_readings[i].text = workbooks->pdata[workbooks->len - 1];
    }
  for (guint i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_ptr_array_add (workbooks, build_workbook (refusals[i].text));
      built_refusals[i].text = workbooks->pdata[workbooks->len - 1];
    }
  add_readings ("sheets", built_readings, G_N_ELEMENTS (readings));
  add_refusals ("sheets", built_refusals, G_N_ELEMENTS (refusals));
  g_test_add_func ("/sheets/conflicting-answers", test_conflicting_answers);
  return g_test_run ();
}
