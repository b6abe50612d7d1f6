import Hullproof.Curves.Table
/-! The corners of a curve on an interval, arc by arc. -/
open Lean.Grind
namespace Hullproof
variable (k : Constants) (bits : Nat) (f : Curve)

abbrev Covering (a b : Rat) :=
  { c : Corners // Always K, ∀ t : K, ⟦a⟧ ≤ t ∧ t ≤ ⟦b⟧ → c.Cover t (curve f t) }

variable {l u : Rat} (domain : inDomain f l u)
include domain

/-- A box around a very short piece of the curve, whatever its shape. -/
def sliver (a b : Rat) (after : l ≤ a) : Check (Covering f a b) :=
  if root : f = .sqrt then
    return ⟨.box a b 0 (jetAt k bits f b).high, fun K _ _ t inside => by
      subst root
      have pos := Std.le_trans (cast_le K (Rat.le_trans (of_decide_eq_true domain) after)) inside.1
      have le := Rat.le_trans after (le_of_cast (Std.le_trans inside.1 inside.2))
      rw [ofRat_zero] at pos
      exact .box inside ⟨ofRat_zero (K := K) ▸ sqrt_nonneg pos,
        Std.le_trans (sqrt_le_sqrt pos inside.2) (jetIn_has k _ bits domain le).1.2⟩⟩
  else do
    let some ⟨L, gentle⟩ := steepest k f | throw "a curve has no known shape"
    let ⟨pos⟩ ← need (0 ≤ L) "a slope is negative"
    let jet := jetAt k bits f a
    let room := -trim bits (-(L * (b - a)))
    return ⟨.box a b (jet.low - room) (jet.high + room), fun K _ _ t inside => .box inside <| by
      have start : ⟦jet.low⟧ ≤ _ ∧ _ ≤ ⟦jet.high⟧ := (jetIn_has (K := K) k _ bits domain after).1
      have near := gentle K _ _ inside.1; have := mul_le_mul (cast_nonneg K pos) inside.2
      have wide := trim_le K bits (-(L * (b - a)))
      simp only [room, ofRat_add, ofRat_sub, ofRat_neg, ofRat_mul, Near] at near wide ⊢
      clear gentle; clear_value jet; generalize trim bits _ = e at *; grind⟩

def arc (a b : Rat) (after : l ≤ a) : Check (Covering f a b) :=
  let first := Thunk.mk fun _ => jetAt k bits f a; let last := Thunk.mk fun _ => jetAt k bits f b
  let jet x := if x = a then first.get else if x = b then last.get else jetAt k bits f x
  have jets (K : Type) [OrderedField K] [Lawful K] (x : Rat) (h : a ≤ x) :
      (jet x).Has (curve f (⟦x⟧ : K)) (derivative f ⟦x⟧) := by
    rw [show jet x = jetAt k bits f x by
      simp only [jet]; split; subst x; rfl; split; subst x; rfl; rfl]
    exact jetIn_has k _ bits domain (Rat.le_trans after h)
  if same : a = b then
    let only := jet a
    return ⟨.box a b only.low only.high, fun K _ _ t inside =>
      .box inside (Std.le_antisymm inside.1 (same ▸ inside.2) ▸ (jets K a Rat.le_refl).1)⟩
  else if b - a ≤ mkRat 1 (2 ^ (bits - 8)) ∧ (steepest k f).isSome then
    sliver k bits f domain a b after
  else if test : isConvex k jet f a b then
    return ⟨.arc bits jet a b, fun K _ _ t inside => .arc bits (convex_of_test test
      (jets K a Rat.le_refl).1.2 (jets K b (le_of_cast (Std.le_trans inside.1 inside.2))).1.2)
      (fun x h => jets K x h.1) inside⟩
  else if test : isConcave k jet f a b then
    return ⟨.flip (.arc bits (fun x => (jet x).neg) a b), fun K _ _ t inside =>
      .flip (.arc (f := fun t => -curve f t) (f' := fun t => -derivative f t) bits
        (fun x y hx hy => by
          have := concave_of_test test (jets K a Rat.le_refl).1.1
            (jets K b (le_of_cast (Std.le_trans inside.1 inside.2))).1.1 x y hx hy
          clear jets test; grind)
        (fun x h => (jets K x h.1).neg) inside)⟩
  else sliver k bits f domain a b after

def arcs (a : Rat) (after : l ≤ a) : (cuts : List Rat) → Check (Covering f a u)
  | [] => arc k bits f domain a u after
  | cut :: rest =>
    if between : a < cut ∧ cut < u then do
      let ⟨left, onLeft⟩ ← arc k bits f domain a cut after
      let ⟨right, onRight⟩ ← arcs cut (Rat.le_trans after (Rat.le_of_lt between.1)) rest
      return ⟨left.append right, fun K _ _ t inside => (Std.le_total (a := t) (b := ⟦cut⟧)).elim
        (fun h => (onLeft K t ⟨inside.1, h⟩).left _) fun h => (onRight K t ⟨h, inside.2⟩).right _⟩
    else arcs a after rest

def covering : Check (Covering f l u) :=
  if wide : (f = .sin ∨ f = .cos) ∧ 100 / 7 < u - l then
    return ⟨.box l u (-1) 1, fun K _ _ t inside => .box inside <| by
      have : Near (curve f t) 0 1 := by
        rcases wide.1 with rfl | rfl
        · exact wave_sin.small t
        · exact wave_sin.next.small t
      rw [ofRat_neg, ofRat_one]; unfold Near at this; clear wide; grind⟩
  else arcs k bits f domain l Rat.le_refl (if l = u then [] else cuts bits f l u)

end Hullproof
