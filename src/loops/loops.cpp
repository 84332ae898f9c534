#include "loops/loops.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "loops/analysis/diagram.hpp"
#include "loops/c/parse.hpp"
#include "loops/describe.hpp"
#include "loops/model/limit.hpp"
#include "loops/new_file.hpp"
#include "loops/schedule/misfit.hpp"
#include "loops/search.hpp"
#include "loops/transformation.hpp"
#include "loops/verify/harness.hpp"
#include "loops/verify/trials.hpp"

namespace treadle::loops {
namespace {

/// The nests of one file, and the reasons for which other loops are left alone.
class Survey {
 public:
  explicit Survey(const Request& request)
      : request_(request),
        unit_(parse_c(request.source, request.compiler_flags,
                      {request.function, request.takes_all})) {
    const std::string& name = request.source.name;
    const bool has_none = unit_->functions.empty() && unit_->unread.empty() && !request.takes_all;
    if (has_none && !request.function.empty()) {
      throw Error(fmt::format("{}: it defines no function {}", name, request.function));
    }
    if (has_none) {
      throw Error(
          fmt::format("{}: no function has a region between #pragma scop and #pragma endscop; mark "
                      "one, or give --function NAME or --all",
                      name));
    }
    findings_ = find_nests(context_, *unit_, request.reassociate);
    for (const auto& [function, refusal] : unit_->unread) findings_.refusals.push_back(refusal);
    if (findings_.nests.empty() && findings_.refusals.empty() && !request.takes_all) {
      const Function& function = unit_->functions[0];
      findings_.refusals.push_back(
          {function.body.span.begin,
           fmt::format("no loop that does anything was found in {}", function.name)});
    }
  }

  Remark remark(std::size_t offset, std::string text, bool has_threads = false) const {
    Remark result{request_.source.place_of(offset), std::move(text), "", has_threads};
    for (const Function& function : unit_->functions) {
      if (function.body.span.contains({offset, offset})) result.function = function.name;
    }
    for (const auto& [function, refusal] : unit_->unread) {
      if (refusal.offset == offset) result.function = function;
    }
    return result;
  }

  const std::vector<std::string>& headers() const { return unit_->headers; }

  void refuse(const Refusal& refusal) { findings_.refusals.push_back(refusal); }

  std::vector<Remark> refusals() {
    std::ranges::stable_sort(findings_.refusals, {}, &Refusal::offset);
    std::vector<Remark> remarks;
    remarks.reserve(findings_.refusals.size());
    for (const Refusal& refusal : findings_.refusals)
      remarks.push_back(remark(refusal.offset, refusal.reason));
    return remarks;
  }

  /// Of `work` on each nest. Those that it refuses join the refusals.
  void for_each_nest(const std::function<void(const Nest&)>& work) {
    for (const Nest& nest : findings_.nests) {
      try {
        work(nest);
      } catch (const Refusal& refusal) {
        findings_.refusals.push_back(refusal);
      }
    }
  }

  void limited(const Nest& nest, const std::function<void()>& work) const {
    within_limit(context_, nest.span.begin, work);
  }

  void for_each_transformation(const std::function<void(const Transformation&)>& work) {
    const std::vector<Step> steps = parse_script(request_.steps);
    std::vector<bool> was_applied(steps.size());
    for_each_nest([&](const Nest& nest) {
      work(*(steps.empty() ? plan(nest) : follow(nest, steps, was_applied)));
    });
    const auto unused = std::ranges::find(was_applied, false);
    if (unused != was_applied.end() && findings_.refusals.empty()) {
      const std::size_t k = unused - was_applied.begin();
      throw Error(
          fmt::format("{}: {} fits no nest: {}", request_.source.name, steps[k].text,
                      why_it_fits_no_nest(steps[k], std::span(steps).first(k), findings_.nests)));
    }
  }

 private:
  std::unique_ptr<Transformation> plan(const Nest& nest) const {
    std::unique_ptr<Transformation> result;
    const auto attempt = [&](Transformation::Effort effort) {
      limited(nest, [&] {
        result = std::make_unique<Transformation>(nest, request_.reassociate, effort);
      });
    };
    try {
      attempt(Transformation::Effort::full);
    } catch (const Refusal& refusal) {
      attempt(Transformation::Effort::threads_only);
      result->note_setback(refusal.reason);
    }
    return result;
  }

  std::unique_ptr<Transformation> follow(const Nest& nest, const std::vector<Step>& steps,
                                         std::vector<bool>& was_applied) const try {
    std::unique_ptr<Transformation> result;
    limited(nest, [&] {
      result = std::make_unique<Transformation>(nest, request_.reassociate, steps, was_applied);
    });
    return result;
  } catch (const IllegalStep& illegal) {
    const Place place = request_.source.place_of(nest.span.begin);
    throw IllegalStep(fmt::format("{}:{}:{}: {}", request_.source.name, place.line, place.column,
                                  illegal.what()));
  }

  const Request& request_;
  std::unique_ptr<TranslationUnit> unit_;
  IslContext context_;
  Findings findings_;
};

/// Under --all, a nest that cannot be lifted out of its function does not end the work on the
/// others.
Verdict verdict_of(const Trials& trials, const std::string& harness, const Request& request) try {
  return trials.run(harness);
} catch (const Error&) {
  if (!request.takes_all) throw;
  return {false, "its trials do not compile; --function shows why"};
}

}  // namespace

Explanation explain(const Request& request) {
  Survey survey(request);
  Explanation explanation;
  survey.for_each_nest([&](const Nest& nest) {
    survey.limited(nest,
                   [&] { explanation.nests.push_back(describe_nest(nest, request.reassociate)); });
  });
  explanation.refusals = survey.refusals();
  explanation.headers = survey.headers();
  return explanation;
}

Diagram draw(const Request& request) {
  Diagram diagram;
  int deepest = 0;
  Survey survey(request);
  survey.for_each_nest([&](const Nest& nest) {
    const int depth = std::ranges::max(nest.statements, {}, &Statement::depth).depth();
    if (depth <= deepest) return;
    survey.limited(nest, [&] { diagram = diagram_of(nest); });
    deepest = depth;
  });
  if (diagram.dots.empty())
    throw Error(fmt::format("{}: there is no iteration to draw", request.source.name));
  return diagram;
}

Rewriting rewrite(const Request& request) {
  Survey survey(request);
  Rewriting rewriting;
  NewFile file(request);
  survey.for_each_transformation([&](const Transformation& transformation) {
    file.add(transformation);
    rewriting.outcomes.push_back(survey.remark(
        transformation.nest().span.begin, transformation.summary(), transformation.has_threads()));
  });
  for (const Refusal& refusal : file.drop_broken_nests()) {
    const Place place = request.source.place_of(refusal.offset);
    std::erase_if(rewriting.outcomes,
                  [&](const Remark& outcome) { return outcome.place == place; });
    survey.refuse(refusal);
  }
  rewriting.text = file.text();
  rewriting.refusals = survey.refusals();
  rewriting.headers = survey.headers();
  return rewriting;
}

Verification verify(const Request& request) {
  Survey survey(request);
  Verification verification;
  std::optional<Trials> trials;
  NewFile file(request);
  survey.for_each_transformation([&](const Transformation& transformation) {
    const Nest& nest = transformation.nest();
    const Replacement* replacement = transformation.replacement();
    if (!replacement) {
      verification.unchanged.push_back(survey.remark(nest.span.begin, transformation.summary()));
      return;
    }
    file.add(transformation);
    std::string harness;
    survey.limited(nest, [&] { harness = harness_for(nest, *replacement, request.reassociate); });
    if (!trials) trials.emplace(request);
    const Verdict verdict = verdict_of(*trials, harness, request);
    (verdict.agrees ? verification.agreements : verification.failures)
        .push_back(survey.remark(nest.span.begin, verdict.text,
                                 verdict.agrees && transformation.has_threads()));
  });
  // The trials lift each nest out of its function, and so miss what breaks only there.
  const std::string errors = file.differs() ? compiler_errors_in(file.text(), request) : "";
  if (!errors.empty()) {
    for (const Remark& agreement : std::exchange(verification.agreements, {}))
      verification.failures.push_back({agreement.place, errors, agreement.function});
  }
  verification.refusals = survey.refusals();
  return verification;
}

}  // namespace treadle::loops
