"""The routes of custody."""

from fastapi import APIRouter

from unshelve_gateway.custody import original_routes, page_routes

router = APIRouter()
router.include_router(original_routes.router)
router.include_router(page_routes.router)
