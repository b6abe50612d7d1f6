import Std.Data.HashMap
import Hullproof.Check
import Hullproof.Property.Boxes
import Hullproof.Property.Conditions
/-! Whether `region` claims rule out each disjunct of a property. One does if its box holds the
disjunct's inputs, and the disjunct's inequalities imply one of its cases. Hash tables point to the
claim and the case that `verify` would have written, and only where that fails are all tried. No
proof rests on them. -/
namespace Hullproof.Vnnlib
variable {K : Type} [OrderedField K] {x y : Nat → K}

/-- It does not depend on their order. -/
def keyOf (atoms : List Atom) : UInt64 := (atoms.map hash).sum
def places {α} (items : Array α) (key : α → UInt64) : Std.HashMap UInt64 Nat :=
  .ofList (items.toList.map key).zipIdx

structure Region where
  (box : Ends) (cases : Array (List Atom))
  placeOfCase : Std.HashMap UInt64 Nat := places cases keyOf
def Region.Excludes (r : Region) (x y : Nat → K) : Prop :=
  r.box.Has x → ∀ case ∈ r.cases, ¬ ∀ a ∈ case, a.Holds x y

def Region.hasCase (r : Region) (known : List Atom) : Bool :=
  let follows (case : List Atom) := case == known || case.all (·.followsFrom known)
  (r.placeOfCase[keyOf known]?.bind (r.cases[·]?)).any follows || r.cases.any follows
theorem Region.hasCase_sound {r : Region} {known} (h : r.hasCase known)
    (all : ∀ a ∈ known, a.Holds x y) : ∃ case ∈ r.cases, ∀ a ∈ case, a.Holds x y := by
  obtain ⟨case, mem, follows⟩ :
      ∃ case ∈ r.cases, (case == known || case.all (·.followsFrom known)) = true := by
    rcases Bool.or_eq_true_iff.1 h with h | h
    · obtain ⟨case, found, follows⟩ := (Option.any_eq_true ..).1 h
      obtain ⟨_, _, found⟩ := Option.bind_eq_some_iff.1 found
      exact ⟨case, Array.mem_of_getElem? found, follows⟩
    · exact Array.any_eq_true'.1 h
  refine ⟨case, mem, ?_⟩
  rcases Bool.or_eq_true_iff.1 follows with h | h
  · exact beq_iff_eq.1 h ▸ all
  · exact fun a ha => Atom.followsFrom_sound (List.all_eq_true.1 h a ha) all

structure Regions where
  all : Array Region
  placeOfBox : Std.HashMap UInt64 Nat := places all (hash ·.box)

/-- What is known of the inputs of a disjunct. Most disjuncts share that. -/
structure Inputs where
  /-- The regions that hold them: the likeliest, and all. -/
  (likeliest : Option Region) (holders : Thunk (Array Region))
  isEmpty : Thunk Bool

def Atom.isOnInputs (a : Atom) : Bool := a.level.outputs.isEmpty
def Atom.isOnOneInput (a : Atom) : Bool := a.isOnInputs && a.level.inputs.length == 1
/-- A claim has such an inequality in its box, and every other in its cases. -/
def Atom.isEnd (a : Atom) : Bool := a.isOnOneInput && !a.strict

/-- Inequalities on several inputs serve only where an end is missing, as in a simplex. -/
def Regions.around (R : Regions) (B : Ends) (ends others : List Atom) : Inputs :=
  let B := B.close others (B.count none)
  ⟨(R.placeOfBox[hash B]?.bind (R.all[·]?)).filter (B.isWithin ·.box),
    .mk fun _ => R.all.filter (B.isWithin ·.box),
    .mk fun _ => ends.any B.refutes || others.any B.refutes⟩
def Inputs.rulesOut (I : Inputs) (known : List Atom) : Bool :=
  I.likeliest.any (·.hasCase known) || I.isEmpty.get || I.holders.get.any (·.hasCase known)
theorem Regions.rulesOut_sound {R : Regions} {B ends others known}
    (h : (R.around B ends others).rulesOut known) (excluded : ∀ r ∈ R.all, r.Excludes x y)
    (has : B.Has x) (atEnds : ∀ a ∈ ends, a.Holds x y) (atOthers : ∀ a ∈ others, a.Holds x y)
    (all : ∀ a ∈ known, a.Holds x y) : False := by
  have has := has.close atOthers (B.count none)
  have no {r} (mem : r ∈ R.all) (inside : (B.close others (B.count none)).isWithin r.box)
      (found : r.hasCase known) : False :=
    let ⟨case, own, holds⟩ := Region.hasCase_sound found all
    excluded r mem (has.within inside) case own holds
  simp only [Inputs.rulesOut, around, Thunk.get, Bool.or_eq_true, Option.any_eq_true,
    Option.filter_eq_some_iff, Option.bind_eq_some_iff, List.any_eq_true, Array.any_eq_true',
    Array.mem_filter] at h
  obtain (⟨r, ⟨⟨_, _, mem⟩, inside⟩, found⟩ | ⟨a, ha, fails⟩ | ⟨a, ha, fails⟩) |
    ⟨r, ⟨mem, inside⟩, found⟩ := h
  · exact no (Array.mem_of_getElem? mem) inside found
  · exact has.refutes fails (atEnds a ha)
  · exact has.refutes fails (atOthers a ha)
  · exact no mem inside found

def mostDisjuncts : Nat := 100000

/-- For a network of `n` inputs. -/
def Regions.cover (R : Regions) (n : Nat) (c : Condition) : Test (∀ (K : Type) [OrderedField K]
    (x y : Nat → K), (∀ r ∈ R.all, r.Excludes x y) → ¬ c.Holds x y) := do
  require (c.count ≤ mostDisjuncts)
    s!"multiplied out, its conditions are past the limit of {mostDisjuncts} disjuncts"
  let shared := c.shared []
  let ends := shared.filter (·.isEnd)
  let others := shared.filter (!·.isEnd)
  let box := Ends.narrow (.replicate (2 * n) none) (shared.filter (·.isOnOneInput))
  let usual := Thunk.mk fun _ => R.around box ends others
  let disjuncts := (c.disjuncts false).toArray
  let ⟨h⟩ ← each disjuncts.size (P := fun k => ∀ (K : Type) [OrderedField K] (x y : Nat → K),
      (∀ r ∈ R.all, r.Excludes x y) → c.Holds x y → ¬ ∀ a ∈ disjuncts.nth k, a.Holds x y)
    fun k _ => do
    let own := disjuncts.nth k
    let known := others ++ own.filter (!·.isEnd)
    let inputs := if own.any (·.isOnInputs)
      then R.around (box.narrow (own.filter (·.isOnOneInput))) (own ++ ends) known else usual.get
    let ⟨h⟩ ← need (inputs.rulesOut known) <|
      (if inputs.holders.get.isEmpty then "the box of no region claim holds the inputs"
        else "no region claim rules out the inequalities") ++
      s!" of disjunct {k + 1} of {disjuncts.size}"
    proved fun K _ x y excluded holds atOwn => by
      have part {atoms : List Atom} (keep) (all : ∀ a ∈ atoms, a.Holds x y) :
          ∀ a ∈ atoms.filter keep, a.Holds x y := fun a ha => all a (List.mem_filter.1 ha).1
      have atShared := Condition.holds_shared (later := []) holds nofun
      have has : box.Has x := (Ends.has_none _).narrow (part _ atShared)
      have atKnown : ∀ a ∈ known, a.Holds x y :=
        List.forall_mem_append.2 ⟨part _ atShared, part _ atOwn⟩
      simp only [inputs] at h; split at h
      · exact rulesOut_sound h excluded (has.narrow (part _ atOwn))
          (List.forall_mem_append.2 ⟨atOwn, part _ atShared⟩) atKnown atKnown
      · exact rulesOut_sound h excluded has (part _ atShared) (part _ atShared) atKnown
  proved fun K _ x y excluded holds => by
    obtain ⟨own, mem, all⟩ := Condition.holds_disjunct false holds
    obtain ⟨k, hk, rfl⟩ := List.getElem_of_mem mem
    exact h k hk K x y excluded holds (by simpa [disjuncts, nth_eq, hk] using all)

end Hullproof.Vnnlib
