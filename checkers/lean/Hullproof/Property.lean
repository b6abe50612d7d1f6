import Hullproof.Checker
import Hullproof.Property.Settling
import Hullproof.Reading.Query
/-! The checker with a property, and the theorem about it. -/
namespace Hullproof
open Vnnlib

/-- An accepted certificate, and what it shows of a property. -/
structure Settled extends Accepted where (property : Property) (verdict : Verdict)

/-- The property is read first, since a check may take long. -/
def checkProperty (certificate text : ByteArray) (options : Options) : Except String Settled := do
  let query ← within "the property" (readQuery text options)
  let accepted ← check certificate
  let property ← within "the property" (query.about accepted.subject.graph accepted.notes options)
  let verdict ← within "the property" (settle accepted.subject accepted.statements property)
  within "the property" (query.requireRuns verdict)
  return ⟨accepted, property, verdict⟩

/-- If the checker accepts, its statements are those of `check`, and its verdict on the property
holds in every linearly ordered field. With a curve, a staircase or an ending, the field's functions
must be lawful. -/
theorem checkProperty_sound {certificate text options settled}
    (h : checkProperty certificate text options = .ok settled) (K : Type) [OrderedField K]
    (laws : settled.subject.graph.NeedsLaws ∨ settled.property.ending.isSome → Lawful K) :
    check certificate = .ok settled.toAccepted ∧
      settled.verdict.Holds K settled.subject.graph settled.property := by
  have step {α β} {first : Check α} {rest : α → Check β} {b} (h : first >>= rest = .ok b) :
      ∃ a, first = .ok a ∧ rest a = .ok b := by
    cases first; cases h; exact ⟨_, rfl, h⟩
  obtain ⟨_, -, h⟩ := step h
  obtain ⟨accepted, checked, h⟩ := step h
  obtain ⟨property, -, h⟩ := step h
  obtain ⟨verdict, -, h⟩ := step h
  obtain ⟨_, -, ⟨⟩⟩ := step h
  exact ⟨checked, verdict.2 K (laws ∘ .inr) (check_sound checked K (laws ∘ .inl))⟩

end Hullproof
