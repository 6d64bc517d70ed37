// Threads that go through the same stages, and share out each stage's tasks.
//
// Tasks are numbered across all stages, and a thread draws the next number when it is free. There
// is no barrier, so a thread that the system has paused between tasks holds nobody up.

#pragma once
#include <sched.h>
#include <stdatomic.h>

#include "vectors.h"

#define SPINS_BEFORE_YIELDING 2000

typedef struct {
    _Alignas(64) atomic_int drawn;
    _Alignas(64) atomic_int done;
} Team;

typedef struct {
    Team *team;
    int size, ticket, stage_start;
} Member;

static Member join(Team *team, int size) { return (Member){team, size, team->drawn++, 0}; }

// This thread's task in the stage, once all earlier stages are done. -1 moves on to the next.
static int await_task(Member *me, int tasks) {
    if (me->ticket >= me->stage_start + tasks) {
        me->stage_start += tasks;
        return -1;
    }
    for (int spins = 0; me->team->done < me->stage_start; spins++)
        spins < SPINS_BEFORE_YIELDING ? relax() : (void)sched_yield();
    return me->ticket - me->stage_start;
}

static void finish_task(Member *me) {
    me->team->done++;
    me->ticket = me->team->drawn++;
}

#define STAGE(me, task, tasks) \
    for (int task; (task = await_task(me, tasks)) >= 0; finish_task(me))
