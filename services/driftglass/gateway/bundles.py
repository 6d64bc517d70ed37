"""Routes to list bundles, and to choose the one that new sessions get."""

from typing import Annotated

from litestar import Router, get, post
from litestar.params import PathParameter, QueryParameter

from driftglass.core.errors import NoBundle, Unavailable
from driftglass.core.manifest import ActiveTraits, BundleList, Manifest
from driftglass.core.profiles import Profile
from driftglass.gateway.access import needs
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected, Services

BundleParameter = Annotated[str, PathParameter()]
ProfileParameter = Annotated[str | None, QueryParameter()]


@get(
    "/bundles",
    operation_id="listBundles",
    responses=problems(),
    opt=needs("key"),
    sync_to_thread=True,
)
def list_bundles(services: Injected) -> BundleList:
    """List the stored and shipped bundles, newest first."""
    return services.library.bundle_list()


@get(
    "/bundles/{bundle_id:str}",
    operation_id="getBundle",
    responses=problems(400, 404),
    opt=needs("credential"),
    sync_to_thread=True,
)
def read_bundle(services: Injected, bundle_id: BundleParameter) -> Manifest:
    """Get one bundle's manifest, such as the one that a session is pinned to."""
    return services.library.bundles.manifest(bundle_id)


@post(
    "/bundles/{bundle_id:str}/activate",
    operation_id="activateBundle",
    status_code=200,
    responses=problems(400, 404, 409, 422),
    sync_to_thread=True,
)
def activate(
    services: Injected,
    bundle_id: BundleParameter,
    profile: ProfileParameter = None,
    force: Annotated[bool, QueryParameter()] = False,
) -> ActiveTraits:
    """Give this bundle to the profile's new sessions. One that failed validation needs `force`."""
    services.library.bundles.activate(services.profile(profile), bundle_id, force=force)
    return active_traits(services, services.profile(profile))


@post(
    "/bundles/rollback",
    operation_id="rollBackBundle",
    status_code=200,
    responses=problems(400, 409, 422),
    sync_to_thread=True,
)
def roll_back(services: Injected, profile: ProfileParameter = None) -> ActiveTraits:
    """Undo the profile's latest activation."""
    services.library.bundles.roll_back(services.profile(profile))
    return active_traits(services, services.profile(profile))


def active_traits(services: Services, profile: Profile) -> ActiveTraits:
    try:
        manifest = services.library.bundles.active(profile)
    except NoBundle as error:
        raise Unavailable(str(error)) from error
    probes = services.guard_card.serving(manifest)
    return ActiveTraits(profile.name, manifest.id, manifest.traits, manifest.axes, probes)


router = Router(
    "/v1", route_handlers=[list_bundles, read_bundle, activate, roll_back], tags=["Readings"]
)
