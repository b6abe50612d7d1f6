import Hullproof.Enclosed.Unary
/-! A staircase: f(t) for each value t of an earlier node, where f gives whole numbers. -/
namespace Hullproof.Staircase
variable {g : Graph} {v source : Nat} {f : Staircase} {p : Option Precision} {S : Run g p → Prop}

def reader : Reader := Unary.reader "staircase" .staircase
  [("floor", .floor), ("round", .round), ("step", .step), ("sign", .sign)]

def bounds (site : Unary.At g v source (.staircase f)) (b : Branch S) :
    Check (FirstBounds S v) := do
  let ⟨r, holds⟩ ← b.range source
  return .exact site.inside site.unrounded
    (table (g.width v) fun i => (levelAt f (r.lower.nth i), levelAt f (r.upper.nth i)))
    fun w hw i hi => by
      have := site.lawful w.K
      rw [nth_table _ hi, site.run w hi]
      exact (staircase_between ((holds w hw).inside i (site.same ▸ hi))).imp
        (cast_int_le _) (cast_int_le _)

def kind (h : (g.nth v).operation = .staircase source f) : Kind g v :=
  Unary.kind (f := .staircase f) h (fun _ _ => throw "a staircase has no stretch")
    fun site _ => bounds site

end Hullproof.Staircase
