/* The rules of docs/sync.md, one at a time. They share a program so that they can share a server. */

#include "kassa-fixture.h"

#include "store/kassa-store.h"

int
main (int argc, char **argv)
{
  kassa_store_init ();
  g_test_init (&argc, &argv, NULL);
  add_outbox_tests ();
  add_delta_tests ();
  add_recovery_tests ();
  add_scope_tests ();
  add_sharing_tests ();
  add_syncer_tests ();
  add_disk_tests ();
  add_encryption_tests ();
  add_pack_tests ();
  return kassa_harness_run ();
}
