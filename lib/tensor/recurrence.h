/* The product h U of a recurrent cell, step after step. It has the bits of at_matmul. */
#ifndef AT_TENSOR_RECURRENCE_H
#define AT_TENSOR_RECURRENCE_H

#include "tensor/tape.h"

/* A cell's recurrent weights U, made ready for all the steps of one batch: packed once for the
 * products of both passes, with one scratch that every step shares. It lasts until the tape is
 * reset, and U must not change meanwhile. U's gradient is whole once the backward pass has passed
 * the first step. */
typedef struct at_recurrence at_recurrence;
const at_recurrence *at_recurrence_of(at_tape *tape, at_tensor weights, int32_t most_rows);

/* hidden U, for the very next operation on the tape and no other. Only its gradient is shared,
 * unless `fleeting`: then its value is too, and so cannot serve that operation's backward pass. */
at_tensor at_recur(at_tape *tape, const at_recurrence *recurrence, at_tensor hidden, bool fleeting);

#endif
