from dashboard.views.side_by_side.page import side_by_side_page

side_by_side_page()
