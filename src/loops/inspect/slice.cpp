#include "loops/inspect/slice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/c/library.hpp"
#include "loops/c/spelling.hpp"
#include "loops/emit/statement_text.hpp"
#include "loops/inspect/slicer.hpp"

namespace treadle::loops {

Slicer::Slicer(const Nest& nest, const std::map<int, Purpose>& wanted,
               std::set<const Syntax*> heeded)
    : nest_(nest), wanted_(wanted), heeded_(std::move(heeded)), definitions_(nest.code) {
  for (int s = 0; s < std::ssize(nest.statements); ++s) {
    for (const Access& access : nest.statements[s].accesses) {
      accesses_.emplace(access.site, std::pair(s, &access));
      if (wanted.contains(access.array) && access.site->is_place()) find_notes(access);
    }
  }
}

/// A subscript of the array's own name is noted in its own type, which suits vector lanes.
void Slicer::find_notes(const Access& access) {
  using enum Syntax::Kind;
  const Array& array = nest_.arrays[access.array];
  for (const Syntax* part = access.site; part->kind == subscript || part->kind == member;) {
    const Syntax& whole = (*part)[0].bare();
    const Path path = definitions_.path_of(whole, true);
    if (part->kind == subscript && !array.has_rows() && path.root == array.root &&
        path.members == array.path) {
      noted_subscripts_[part] = access.array;
      return;
    }
    if (whole.type.kind == Type::Kind::pointer) break;
    part = &whole;
  }
  noted_places_[access.site] = access.array;
}

/// Whether no value of it passes into an iteration from outside, so that the slice may have its
/// own.
bool Slicer::is_own(const Variable* variable) const {
  if (!variable || definitions_.declares(variable)) return variable != nullptr;
  if (std::ranges::count(nest_.loops, variable, &SourceLoop::counter) > 0) return true;
  bool is_used = false;
  for (const auto& [site, use] : accesses_) {
    const Array& array = nest_.arrays[use.second->array];
    if (array.root != variable || use.second->is_hand_over || !nest_.owners.contains(site))
      continue;
    const bool is_scratch = array.scratch != Array::Scratch::no && array.fits_the_stack();
    if (array.private_depth < 1 && !is_scratch) return false;
    is_used = true;
  }
  return is_used;
}

const Variable* Slicer::owner_of(const Syntax& place) const {
  const auto found = nest_.owners.find(&place.bare());
  if (found != nest_.owners.end()) return found->second;
  const Variable* owner = place.owner();
  return owner && !aliases_.contains(owner) && !accesses_.contains(&place.bare()) ? owner : nullptr;
}

std::string Slicer::name_of(const Variable* variable) {
  const std::string word = *names_in(variable->name).rbegin();
  return kept_.try_emplace(variable, fmt::format("tl_{}_{}", word, kept_.size())).first->second;
}

const Note& Slicer::note_for(const Syntax& site, int array, const std::string& type,
                             bool is_of_subscripts) {
  if (wanted_.at(array) == Purpose::exact_reach) take_risk();
  if (wanted_.at(array) == Purpose::stretches) ++draft_.risks;
  const std::size_t number = draft_.notes.size();
  return draft_.notes
      .try_emplace({&site, array}, Note{array, type, fmt::format("tl_least{}", number),
                                        fmt::format("tl_most{}", number), is_of_subscripts})
      .first->second;
}

Slice Slicer::write() {
  const SourceLoop& outermost = nest_.loops[0];
  const auto needs = [&] { return kept_.size() + kept_jumps_.size() + used_outside_.size(); };
  const std::string counter = name_of(outermost.counter);
  for (std::size_t before = 0; std::exchange(before, needs()) != needs();) {
    draft_ = {};
    draft_.slice.body = effects((*outermost.code)[3]);
  }
  // It reads indices before it is known that the loop does not overwrite them through a pointer.
  if (draft_.may_load_stale && (draft_.inspected_loads.size() > 1 || draft_.changes > 0))
    throw Refusal{nest_.span.begin, "its indices lead through arrays that it might overwrite"};

  Slice slice = draft_.slice;
  slice.counter = counter;
  int operations = 0;
  (*outermost.code)[3].walk_deep(
      [&](const Syntax& node) { operations += node.kind == Syntax::Kind::binary ? 1 : 0; });
  slice.is_most_of_the_work = draft_.has_tests && 3 * draft_.operations > 2 * operations;
  if (names_in(joined(slice.body, "", " ")).contains("continue")) {
    slice.body = braced("do", slice.body);
    slice.body.back() += " while (0);";
  }
  const Names used = names_in(joined(slice.body, "", " "));
  if (used.contains("tl_aborted")) slice.body = with_label("tl_aborted", slice.body);
  Names variables = draft_.pointers;
  for (const auto& [variable, name] : kept_) {
    if (variable == outermost.counter || !used.contains(name)) continue;
    const std::string type = spelling_of(variable->type, *outermost.code);
    const bool is_alias = aliases_.contains(variable);
    if (!is_alias && !variable->type.is_simple)
      throw Refusal{nest_.span.begin,
                    "that depends on an object of the type " + variable->type.name};
    variables.insert(
        fmt::format("{} __attribute__((unused)) = {};",
                    declaration_of(is_alias ? "__typeof__(" + type + ") *" : type, name),
                    nest_.unit->is_cxx ? "{}" : "{0}"));
  }
  slice.variables.insert(slice.variables.end(), variables.begin(), variables.end());
  for (const auto& [site, note] : draft_.notes) slice.notes.push_back(note);
  std::ranges::sort(slice.notes, {}, &Note::least);
  return slice;
}

Slice slice_of(const Nest& nest, const std::map<int, Purpose>& wanted) {
  std::vector<const Syntax*> aborts;
  (*nest.loops[0].code)[3].walk_deep([&](const Syntax& node) {
    if (is_abort(node)) aborts.push_back(&node);
  });
  try {
    return Slicer(nest, wanted, {aborts.begin(), aborts.end()}).write();
  } catch (const Refusal&) {
    if (aborts.empty()) throw;
    // Some tests need what the loop computes, such as one that a result is finite.
    std::set<const Syntax*> heeded;
    Slice slice = Slicer(nest, wanted, heeded).write();
    for (const Syntax* abort : aborts) {
      try {
        heeded.insert(abort);
        slice = Slicer(nest, wanted, heeded).write();
      } catch (const Refusal&) {
        heeded.erase(abort);
      }
    }
    return slice;
  }
}

}  // namespace treadle::loops
