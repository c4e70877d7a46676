#pragma once

#include "server/kassa-call.h"

#define KASSA_RPC_PREFIX "/rest/v1/rpc/"

void kassa_rpc_call (KassaCall *call);
