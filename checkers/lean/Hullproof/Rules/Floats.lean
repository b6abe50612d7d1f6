import Hullproof.Rules.Precision
import Hullproof.Rules.Tightening
/-! `rounding` and `float_classification`. -/
namespace Hullproof
open Json
variable {c : Subject}

def Subject.needPrecision (c : Subject) (claim : Json) : Check { p // c.graph.Suits p } := do
  c.needPoints
  let ⟨some p, suits⟩ ← c.readPrecision claim | throw "the key precision is missing"
  return ⟨p, suits p rfl⟩

def Given.exactOutput (given : Given c) (plain : c.graph.Plain (c.graph.size - 1)) (i : Nat) :
    { y : Vec // ∀ (K : Type) [OrderedField K], Same (K := K) (c.graph.width (c.graph.size - 1))
        y.val (c.graph.value (c.points.row i) (c.graph.size - 1)) } :=
  let g := c.graph
  ⟨(g.run (c.points.dense (g.width 0) i) (g.size - 1)).nth (g.size - 1), fun _ _ =>
    (Graph.run_spec given.ordered (c.points.same_dense _ i) plain).2 _ (Nat.le_refl _)⟩

abbrev Errors (c : Subject) (p : Precision) (i : Nat) :=
  { errors : Array Rat // ∀ (K : Type) [OrderedField K], (Statement.rounding p i errors).Holds K c }
def Given.errorsAt (given : Given c) {p : Precision} (suits : c.graph.Suits p) (i : Nat)
    (tighten : List (Nat × Nat × List Nat)) : Check (Errors c p i) := do
  let ⟨errors, h⟩ ←
    printErrors given.ordered suits (c.points.dense (c.graph.width 0) i) true tighten
  return ⟨errors, fun K _ =>
    h K _ fun _ hj => c.points.val_dense (K := K) i hj ▸ ⟨Near.abs _, fun _ => rfl⟩⟩

def rounding : Rule := fun {c} given claim => do
  claim.allow "kind precision rows runs outside"
  let g := c.graph
  let m := g.width (g.size - 1)
  let ⟨p, suits⟩ ← c.needPrecision claim
  let ⟨plain⟩ ← c.needPlain
  let chosen := (← claim.field "rows" (distinct c.count)).mergeSort
  let runs ← claim.field "runs" items
  require (runs.size = chosen.length) "there is not one run for each row"
  let outside ← claim.optional "outside" (list c.count)
  let found ← (chosen.zip runs.toList).flatMapM fun (i, run) => within s!"row {i}" do
    run.allow (if outside.isSome then "errors tightened given" else "errors tightened")
    let tighten ← run.field "tightened" <| all fun json => do
      json.allow "node from units"
      let v ← json.field "node" (between 1 (g.size - 1))
      return (v, ← json.field "from" (between 0 (v - 1)),
        ← json.field "units" (distinct (g.width v)))
    require (increases (tighten.toList.map (·.1))) "the tightened nodes are out of order"
    let ⟨errors, h⟩ ← given.errorsAt suits i tighten.toList
    let listed ← run.field "errors" (row m)
    let ⟨enough⟩ ← need (∀ k < m, errors.nth k ≤ listed.nth k) "an error is listed too small"
    let bounded : Proved c := ⟨.rounding p i listed, fun K _ => ⟨(h K).1, fun y prints k hk =>
      ((h K).2 y prints k hk).mono (cast_le K (enough k hk))⟩⟩
    if outside.isNone then return [bounded]
    let printed ← run.field "given" (row m)
    let ⟨y, exact⟩ := given.exactOutput plain i
    return [bounded, ⟨.outside i printed listed !∀ k < m, printed.nth k - y.nth k ≤ listed.nth k ∧
        y.nth k - printed.nth k ≤ listed.nth k, fun K _ => by
      simp only [Statement.Holds, Says.outside, Bool.not_eq_false', decide_eq_true_eq]
      refine forall_congr' fun k => forall_congr' fun hk => ?_
      rw [← exact K k hk, Near, Vec.val, ← ofRat_sub, ← ofRat_sub]
      exact ⟨.imp (cast_le K) (cast_le K), .imp le_of_cast le_of_cast⟩⟩]
  require (outside.getD [] == found.filterMap
    (match ·.statement with | .outside i _ _ true => some i | _ => none))
    "outside does not list the rows that are outside"
  return found.reverse

def floatClassification : Rule := fun {c} given claim => do
  claim.allow "kind precision except"
  let g := c.graph
  let n := g.width 0
  let m := g.width (g.size - 1)
  let ⟨p, suits⟩ ← c.needPrecision claim
  let ⟨plain⟩ ← c.needPlain
  let except := (← claim.optional "except" (distinct c.count)).getD []
  require (2 ≤ m && m = c.classes.size && except.length < c.count)
    "there is not one output for each of two or more classes, or no point"
  let largest : Vec :=
    ⟨c.points.rows.foldl (List.foldl fun most (j, w) => most.modify j (max · w.natAbs))
      (.replicate n 0), c.points.scale⟩
  let onBox := printErrors given.ordered suits largest false []
  let Right (i : Nat) := ∀ (K : Type) [OrderedField K], g.Covers (K := K) p (c.points.row i) ∧
    ∀ y : Nat → K, g.Prints p (c.points.row i) y → Wins m (c.labels.nth i) y
  let ⟨h⟩ ← each c.count (P := fun i => i ∉ except → Right i)
    fun i _ => do
      if left : i ∈ except then proved (absurd left) else
      let ⟨y, exact⟩ := given.exactOutput plain i
      let own := c.labels.nth i
      let leads (errors : Errors c p i) : Test (Right i) := do
        let ⟨h⟩ ← need (own < m ∧ ∀ k < m, k ≠ own →
          y.nth k + errors.1.nth k < y.nth own - errors.1.nth own) s!"a run may misclassify row {i}"
        proved fun K _ => ⟨(errors.2 K).1, fun printed prints => ⟨h.1, fun k hk ne => by
          have first := (errors.2 K).2 printed prints k hk
          have second := (errors.2 K).2 printed prints own h.1
          have gap := cast_lt K (h.2 k hk ne)
          rw [← exact K k hk] at first; rw [← exact K own h.1] at second
          simp only [ofRat_add, ofRat_sub, Vec.ofRat_nth, Near] at first second gap
          clear h exact; grind⟩⟩
      let byBox : Check (Errors c p i) := do
        let ⟨errors, h⟩ ← onBox
        let x := c.points.dense n i
        let ⟨inside⟩ ←
          need (∀ j < n, (x.nth j).abs ≤ (largest.nth j).abs) "a point is outside the box"
        return ⟨errors, fun K _ => h K _ fun j hj =>
          ⟨c.points.val_dense (K := K) i hj ▸ (Near.abs _).mono (cast_le K (inside j hj)), nofun⟩⟩
      let ⟨h⟩ ←
        (byBox >>= leads) <|> (given.errorsAt suits i [(g.size - 1, 0, .range m)] >>= leads)
      proved fun _ => h
  return [⟨.floatClassification p except, fun K _ i hi kept => h i hi kept K⟩]

end Hullproof
