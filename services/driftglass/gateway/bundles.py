"""Bundles, and which of them new sessions get."""

from typing import Annotated

from litestar import Router, get, post
from litestar.params import PathParameter, QueryParameter

from driftglass.core.errors import NoBundle, Unavailable
from driftglass.core.manifest import ActiveTraits, BundleList, Manifest
from driftglass.core.profiles import Profile
from driftglass.gateway.access import needs
from driftglass.gateway.backend import Backend, Injected
from driftglass.gateway.problems import problems

BundleId = Annotated[str, PathParameter()]
ProfileName = Annotated[str | None, QueryParameter()]


@get(
    "/bundles",
    operation_id="listBundles",
    responses=problems(),
    opt=needs("key"),
    sync_to_thread=True,
)
def list_bundles(backend: Injected) -> BundleList:
    """List the stored and shipped bundles, newest first."""
    return backend.library.bundle_list()


@get(
    "/bundles/{bundle_id:str}",
    operation_id="getBundle",
    responses=problems(400, 404),
    opt=needs("credential"),
    sync_to_thread=True,
)
def read_bundle(backend: Injected, bundle_id: BundleId) -> Manifest:
    """Get one bundle's manifest, such as the one that a session is pinned to."""
    return backend.library.bundles.manifest(bundle_id)


@post(
    "/bundles/{bundle_id:str}/activate",
    operation_id="activateBundle",
    status_code=200,
    responses=problems(400, 404, 409, 422),
    sync_to_thread=True,
)
def activate(backend: Injected, bundle_id: BundleId, profile: ProfileName = None) -> ActiveTraits:
    """Give this bundle to the profile's new sessions. Open sessions keep theirs."""
    backend.library.bundles.activate(backend.profile(profile), bundle_id)
    return active_traits(backend, backend.profile(profile))


@post(
    "/bundles/rollback",
    operation_id="rollBackBundle",
    status_code=200,
    responses=problems(400, 409, 422),
    sync_to_thread=True,
)
def roll_back(backend: Injected, profile: ProfileName = None) -> ActiveTraits:
    """Undo the profile's latest activation."""
    backend.library.bundles.roll_back(backend.profile(profile))
    return active_traits(backend, backend.profile(profile))


def active_traits(backend: Backend, profile: Profile) -> ActiveTraits:
    try:
        manifest = backend.library.bundles.active(profile)
    except NoBundle as error:
        raise Unavailable(str(error)) from error
    return ActiveTraits(profile.name, manifest.id, manifest.traits, manifest.axes, manifest.probes)


router = Router(
    "/v1",
    route_handlers=[list_bundles, read_bundle, activate, roll_back],
    tags=["Readings"],
)
