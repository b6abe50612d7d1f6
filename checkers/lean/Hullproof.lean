import Hullproof.Checker
import Hullproof.Guards
import Hullproof.Paper.Distances
import Hullproof.Paper.Separability
import Hullproof.Property
import Hullproof.Wording
