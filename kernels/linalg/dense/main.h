// Finds each unit's operands and homes, and runs WS_ROUTINE on it.

#if WS_STAGED
#define WS_OPERAND(name, slot) \
  WS_STORED(name, WS_STAGED >> slot & 1 ? start : matrix, WS_STAGED >> slot & 1)
#define WS_STAGE_HOME WS_LOCAL
#else
#define WS_OPERAND(name, slot) WS_STORED(name, matrix, false)
#define WS_STAGE_HOME
#endif

WS_FUNCTION void ws_run_unit(WS_PARAMETERS, ws_i64 number, WS_HOME WS_T* first,
                             WS_HOME WS_T* second, WS_SCRATCH WS_R* scratch,
                             WS_STAGE_HOME WS_T* stage) {
#if WS_STAGED
  const ws_i64 start = number - ws_thread(), matrix = number < job.units ? number : start;
#else
  const ws_i64 matrix = job.parts == 1 ? number : number / job.parts;
#endif
  ws_unit_t unit = {WS_M ? WS_M : job.m,
                    WS_M ? WS_N : job.n,
                    job.k,
                    job.options,
                    number - matrix * job.parts,
                    WS_OPERAND(source, 0),
                    WS_OPERAND(a, 1),
                    WS_OPERAND(b, 2),
                    all_vector + job.vector.offset + matrix * job.vector.step,
                    flag};
#if WS_STAGED
  unit.stage = stage;
  unit.present = job.units - start < WS_THREADS ? (int)(job.units - start) : WS_THREADS;
#endif
  unit.first.row = unit.second.row = 1;
#if WS_M || WS_ROOM
  unit.first.at = first, unit.second.at = second;
  unit.first.column = unit.second.column = WS_M ? WS_M : job.m | 1;
#else
  unit.first.at = unit.a.at, unit.first.column = unit.a.column;
  unit.second.at = unit.b.at, unit.second.column = unit.b.column;
#endif
  unit.scratch = scratch;
  WS_ROUTINE(&unit);
}

#define WS_ARGUMENTS all_source, all_a, all_b, all_vector, flag, job

#if WS_M
#define WS_DECLARE_HOMES WS_T first[WS_M * WS_N], second[WS_M * (WS_K ? WS_K : WS_N)]
#elif WS_ROOM
#define WS_DECLARE_HOMES WS_SHARED WS_T first[WS_ROOM], second[WS_HOMES > 1 ? WS_ROOM : 1]
#else
#define WS_DECLARE_HOMES WS_GLOBAL WS_T *first = 0, *second = 0
#endif

#ifdef WS_CPU_KERNEL
static void ws_run_units(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  for (ws_i64 number = first_block * job.units_in_block;
       number < last_block * job.units_in_block && number < job.units; number++) {
    WS_DECLARE_HOMES;
    ws_run_unit(WS_ARGUMENTS, number, first, second, 0, 0);
  }
}

WS_CPU_KERNEL(ws_run_units)
#else
WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_DECLARE_HOMES;
#if WS_STAGED
  WS_SHARED WS_T stage[WS_THREADS * WS_STAGE];
  ws_run_unit(WS_ARGUMENTS, (ws_i64)ws_block() * WS_THREADS + ws_thread(), first, second, 0, stage);
#elif WS_TEAM == 1
  const ws_i64 number = (ws_i64)ws_block() * WS_THREADS + ws_thread();
  if (number < job.units) ws_run_unit(WS_ARGUMENTS, number, first, second, 0, 0);
#else
  WS_SHARED WS_R scratch[WS_TEAM + 16];
  ws_run_unit(WS_ARGUMENTS, ws_block(), first, second, scratch, 0);
#endif
}
#endif
