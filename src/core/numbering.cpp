#include "core/numbering.hpp"

#include <utility>

namespace treadle {
namespace {

thread_local int first_number = 0;

}  // namespace

MessageNumbering::MessageNumbering(int first) : outer_(std::exchange(first_number, first)) {}

MessageNumbering::~MessageNumbering() {
  first_number = outer_;
}

int MessageNumbering::first() {
  return first_number;
}

}  // namespace treadle
