#include "model/kassa-fields.h"
#include "model/kassa-reimbursement.h"

#define SEED 16
#define RANDOM_CASE_COUNT 1000
#define ITEM_COUNT 4

static void
test_allocation_conserves_money (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (int i = 0; i < RANDOM_CASE_COUNT; i++)
    {
      KassaReimbursable expenses[ITEM_COUNT];
      KassaRepayment repayments[ITEM_COUNT];
      KassaRepaymentLink links[2 * ITEM_COUNT];
      KassaAmount repaid = 0, allocated = 0, linked = 0;

      for (int j = 0; j < ITEM_COUNT; j++)
        {
          int total = g_rand_int_range (random, 1, 1000);

          expenses[j] =
              (KassaReimbursable){ total, g_rand_int_range (random, 1, total + 1), g_rand_boolean (random) };
          repayments[j] = (KassaRepayment){ g_rand_int_range (random, 1, 1000) };
        }
      for (guint j = 0; j < G_N_ELEMENTS (links); j++)
        links[j] = (KassaRepaymentLink){ &expenses[g_rand_int_range (random, 0, ITEM_COUNT)],
                                         &repayments[g_rand_int_range (random, 0, ITEM_COUNT)] };
      kassa_repayments_allocate (links, G_N_ELEMENTS (links));

      for (guint j = 0; j < G_N_ELEMENTS (links); j++)
        {
          g_assert_true (links[j].expense->repaid == links[j].expense->total
                         || links[j].repayment->allocated == links[j].repayment->total);
          linked += links[j].amount;
        }
      for (int j = 0; j < ITEM_COUNT; j++)
        {
          g_assert_cmpint (kassa_reimbursable_get_excluded (&expenses[j]), <=, expenses[j].total);
          g_assert_cmpint (repayments[j].allocated, <=, repayments[j].total);
          repaid += expenses[j].repaid;
          allocated += repayments[j].allocated;
        }
      g_assert_cmpint (repaid, ==, linked);
      g_assert_cmpint (allocated, ==, linked);
    }
}

static KassaAmount
sum_amounts (JsonArray *objects)
{
  KassaAmount sum = 0;

  for (guint i = 0; i < json_array_get_length (objects); i++)
    sum += KASSA_GET (kassa_json_array_get_object (objects, i), split, amount);
  return sum;
}

static void
test_reduced_parts_add_up (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (int i = 0; i < RANDOM_CASE_COUNT; i++)
    {
      int first = -g_rand_int_range (random, 500, 9000), second = g_rand_int_range (random, -9000, 500);
      int total = first + second, excluded = -g_rand_int_range (random, 0, 1 - total);
      g_autofree char *text = g_strdup_printf (
          "{\"amount\": %d, \"splits\": [{\"amount\": %d}, {\"amount\": -20, \"account\": \"cash\"}, {\"amount\": %d}],"
          " \"shares\": [{\"amount\": %d}, {\"amount\": %d}]}",
          total - 20, first, second, total / 3, total - total / 3);
      g_autoptr (JsonObject) money = kassa_json_parse (text, -1);
      g_autoptr (JsonArray) parts = kassa_money_reduce_parts (money, excluded);
      g_autoptr (JsonArray) shares = kassa_money_reduce_shares (money, excluded);

      g_assert_cmpint (sum_amounts (parts), ==, total - excluded - 20);
      g_assert_cmpint (sum_amounts (shares), ==, total - excluded);
      g_assert_cmpint (sum_amounts (KASSA_GET (money, money, splits)), ==, total - 20);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/repayments/allocation-conserves-money", test_allocation_conserves_money);
  g_test_add_func ("/repayments/reduced-parts-add-up", test_reduced_parts_add_up);
  return g_test_run ();
}
