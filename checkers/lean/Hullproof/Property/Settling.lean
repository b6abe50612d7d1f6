import Std.Data.HashSet
import Hullproof.Meaning
import Hullproof.Property.Covering
import Hullproof.Property.Endings
/-! From the statements of a certificate to the verdict on a property. -/
namespace Hullproof.Vnnlib
variable {K : Type} [OrderedField K] {c : Subject}

deriving instance DecidableEq for Precision

/-- The box and the cases of a statement about these runs. One about float runs covers real
arithmetic too. -/
def regionOf (g : Graph) (p : Option Precision) : Statement → Option Region
  | .region (.box lower upper) q own =>
    let strict := Std.HashSet.ofList q.strict
    if p = none ∨ p = own then some {
      box := .ofBox (g.width 0) lower upper,
      cases := table q.members.size
        (caseAtoms q (g.width 0) (g.width (g.size - 1)) strict.contains) }
    else none
  | _ => none
theorem regionOf_sound {s : Statement} {p r} {z : Nat → Nat → K} (h : regionOf c.graph p s = some r)
    (holds : s.Holds K c) (run : c.graph.IsRun p z) : r.Excludes (z 0) (z (c.graph.size - 1)) := by
  unfold regionOf at h; split at h; rotate_left; cases h
  rename_i lower upper q own
  simp only at h; split at h <;> cases h
  have run : c.graph.IsRun own z := by
    obtain rfl | rfl := ‹p = none ∨ p = own›
    · intro v hv pos i hi
      obtain ⟨t, may, exact | ⟨_, _, ⟨⟩, _⟩⟩ := run v hv pos i hi
      exact ⟨t, may, .inl exact⟩
    · exact run
  intro has case mem all
  obtain ⟨⟨k, hk⟩, rfl⟩ := Array.mem_ofFn.1 mem
  exact holds.2 z run (Ends.inBox has) k ((met_iff (by simp)).2 ⟨hk, all⟩)

/-- The verdict of a statement that is a counterexample to the condition. -/
def violationOf (g : Graph) (condition : Condition) : Statement → Option Verdict
  | .counterexample _ q k x p =>
    let known := caseAtoms q (g.width 0) (g.width (g.size - 1)) (· ∈ q.strict) k
    if condition.isMet x known then some (.violated x p) else none
  | _ => none
theorem violationOf_sound {s : Statement} {condition : Condition} {P : Property} {verdict}
    (h : violationOf c.graph condition s = some verdict) (holds : s.Holds K c)
    (same : ∀ x y : Nat → K, condition.Holds x y ↔ P.Met c.graph x y) :
    verdict.Holds K c.graph P := by
  unfold violationOf at h; split at h; rotate_left; cases h
  rename_i q k x p
  simp only at h; split at h <;> cases h
  have met (y : Nat → K) (h : q.Met c.graph k (vector x) y) : P.Met c.graph (vector x) y :=
    (same ..).1 (Condition.isMet_sound ‹_› ((met_iff (by simp)).1 h).2)
  cases p with
  | none => exact fun z run input => met _ (holds.2 z run input)
  | some p => exact holds.2.imp_right (.imp fun _ => .imp_right (met _))

def settle (c : Subject) (statements : List Statement) (P : Property) :
    Check { verdict : Verdict // ∀ (K : Type) [OrderedField K], (P.ending.isSome → Lawful K) →
      (∀ s ∈ statements, s.Holds K c) → verdict.Holds K c.graph P } := do
  let g := c.graph
  match found : Condition.of (onOutputs P (g.width (g.size - 1))) true P.formula with
  | none => throw "one of its comparisons cannot be restated for the scores before the last step \
      of the model. If it is about those scores, give --scores"
  | some condition =>
  have same (K : Type) [OrderedField K] (laws : P.ending.isSome → Lawful K) (x y : Nat → K) :
      condition.Holds x y ↔ P.Met g x y :=
    (Condition.holds_of (onOutputs_sound laws) found).trans (by simp only [iff_true]; rfl)
  match violated : statements.findSome? (violationOf g condition) with
  | some verdict => return ⟨verdict, fun K _ laws all =>
      let ⟨s, mem, h⟩ := List.exists_of_findSome?_eq_some violated
      violationOf_sound h (all s mem) (same K laws)⟩
  | none =>
  let runs := statements.filterMap fun | .region (.box ..) _ p => some p | _ => none
  let some first := runs.head?
    | throw "the certificate has no proof about a box, and no counterexample that satisfies it"
  let p := if runs.all (· = first) then first else none
  let regions : Regions := { all := (statements.filterMap (regionOf g p)).toArray }
  let ⟨h⟩ ← regions.cover (g.width 0) condition
  return ⟨.holds p, fun K _ laws all z run met => h K _ _ (fun r mem => by
    obtain ⟨s, mem, own⟩ := List.mem_filterMap.1 (List.mem_toArray.1 mem)
    exact regionOf_sound own (all s mem) run) ((same K laws ..).2 met)⟩

end Hullproof.Vnnlib
