// The tasks that lib/execute/strings/ asks for. Those with a state have a Numbering.
#pragma once

#include "task.hpp"

namespace safe_sycl::host {

// Writes the number of each string of some pieces.
void number_strings(Task& task);

// Writes the numbers of some rows, which beforehand hold their strings' places among some texts.
// An element that is no such place stands for text that is not UTF-8.
void number_repeated_strings(Task& task);

// Provides the table that a program orders its keys by: each number's place in the order of the
// strings. Gives the bounds, the bytes and the numbers of the strings in that order.
void rank_strings(Task& task);

// Replaces each number of an array by its string's place in the order of the strings, and gives the
// bounds and the bytes of the strings in that order. Text that is not UTF-8 gets the place after
// the last.
void rank_rows(Task& task);

// Gives the bounds and the bytes of the strings of a range of numbers, end to end.
void spell_strings(Task& task);

// Gives the offsets and the bytes of Arrow's Utf8, for the texts that some numbers name. If one of
// those has half of a surrogate pair, it gives that one's number alone.
void write_utf8(Task& task);

}  // namespace safe_sycl::host
